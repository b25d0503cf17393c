"""The dense definitions, written out. Numbers are [row, column]; codes are -1 where blank."""

import math

import numpy as np
import pandas as pd

EXAMPLE = pd.DataFrame(
    {"age": [20, 22, 22, 27, 45, 52, 56, 60], "c1": list("aaaabbab"), "c2": list("xxyxyzzz")}
)


def mixed(seed, n_rows, n_numbers, n_columns, n_levels=4, blanks=0.0):
    """Three loose groups with repeated numbers: a frame, its schema, its numbers and its codes."""
    random = np.random.default_rng(seed)
    groups = random.integers(3, size=n_rows)
    numbers = random.normal(random.normal(size=(3, n_numbers))[groups]).round(1)
    noise = random.integers(n_levels, size=(n_rows, n_columns))
    usual = random.integers(n_levels, size=(3, n_columns))[groups]
    codes = np.where(random.random(noise.shape) < 0.5, usual, noise)
    numbers[:, 1:][random.random(numbers[:, 1:].shape) < blanks] = np.nan
    codes[:, 1:][random.random(codes[:, 1:].shape) < blanks] = -1
    columns = {f"x{at}": column for at, column in enumerate(numbers.T)}
    for at, column in enumerate(codes.T):
        columns[f"c{at}"] = pd.Categorical.from_codes(column, [f"v{x}" for x in range(n_levels)])
    schema = {name: "numeric" if name[0] == "x" else "nominal" for name in columns}
    return pd.DataFrame(columns), schema, numbers, codes


def entropy(values):
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return -(shares * np.log(shares)).sum()


def scaled(numbers):
    filled = np.where(np.isnan(numbers), [np.nanmedian(x) for x in numbers.T], numbers)
    return (filled - filled.min(axis=0)) / np.ptp(filled, axis=0)


def distances(points):
    return np.sqrt(((points[:, None] - points[None]) ** 2).sum(axis=2))


def matches(codes):
    return (codes[:, None] == codes[None]) & (codes >= 0)


def neighborhoods(points):
    """The last round, the scales and the kernel, for distinct points."""
    d, everyone, lonely = distances(points), set(range(len(points))), None
    for r in range(1, min(len(points) - 1, 64) + 1):
        reach = np.sort(d, axis=1)[:, r] * (1 + 1e-9)
        near = [set(np.flatnonzero(d[a] <= reach[a])) - {a} for a in everyone]
        before, lonely = lonely, len(everyone - set().union(*near))
        if lonely in (0, before):
            break
    shared = np.array([[len(a & b) for b in near] for a in near])
    circles = [near[a] | (set(np.flatnonzero(shared[a])) - {a}) for a in everyone]
    scales = np.array([d[a, list(circles[a])].mean() for a in everyone])
    return r, scales, np.exp(-(d**2) / (np.outer(scales, scales) * (shared + 1)))


def similarity(numbers, codes):
    n_numbers, n_columns = numbers.shape[1], codes.shape[1]
    of_columns = np.array([entropy(column[column >= 0]) for column in codes.T])
    of_numbers = sum(entropy(column[~np.isnan(column)]) for column in numbers.T)
    balance = of_numbers / (of_numbers + of_columns.sum())
    categorical = balance + (1 - balance) * matches(codes) @ (of_columns / of_columns.sum())
    if not n_numbers:
        return categorical
    points, own = np.unique(scaled(numbers), axis=0, return_inverse=True)
    _, scales, kernel = neighborhoods(points)
    control = (1 - balance) / np.outer(scales[own], scales[own])
    total = n_columns * control * categorical + n_numbers * kernel[np.ix_(own, own)]
    return total / (n_columns + n_numbers)


def spectrum(matrix, count):
    """The Laplacian's least eigenvalues, and the rows of their eigenvectors at length 1."""
    degrees = matrix.sum(axis=1)
    values, vectors = np.linalg.eigh(matrix / np.sqrt(np.outer(degrees, degrees)))
    values, vectors = values[::-1][:count], vectors[:, ::-1][:, :count]
    vectors = vectors[:, values > 1e-10]
    return 1 - values, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def ijm_similarity(numbers, codes, sigma):
    n_numbers, n_columns, total = numbers.shape[1], codes.shape[1], 0
    if n_columns:
        same = matches(codes).sum(axis=2)
        total += n_columns * np.exp(-1 / (2 * sigma**2)) * same / (2 * n_columns - same)
    if n_numbers:
        points = scaled(numbers)
        steps, inverse = points[:, None] - points, np.linalg.pinv(np.atleast_2d(np.cov(points.T)))
        squared = np.einsum("abi,ij,abj->ab", steps, inverse, steps)
        total += n_numbers * np.exp(-squared / (2 * sigma**2))
    return total / (n_numbers + n_columns)


def density_peaks(numbers, codes, k, percent=None):
    """Densities, separations and labels; by nearest neighbours unless ``percent`` is given."""
    n = len(codes)
    weights = np.array([entropy(c[c >= 0]) / len(set(c[c >= 0])) for c in codes.T])
    d = 1 - np.exp(-distances(scaled(numbers))) + ~matches(codes) @ (weights / weights.sum())
    others = np.sort(d[~np.eye(n, dtype=bool)].reshape(n, -1))
    if percent:
        pairs = np.sort(d[np.triu_indices(n, 1)])
        width = pairs[math.ceil(percent / 100 * len(pairs)) - 1] or pairs[pairs > 0][0]
        densities = np.exp(-((others / width) ** 2)).sum(axis=1)
    else:
        densities = np.exp(-(others[:, : math.ceil(n / 10)] ** 2).mean(axis=1))
    order = sorted(range(n), key=lambda row: -float(f"{densities[row]:.10g}"))
    separations, parents, labels = np.zeros(n), {}, np.zeros(n, int)
    for at, row in enumerate(order[1:], 1):
        parents[row] = order[d[row, order[:at]].round(12).argmin()]
        separations[row] = d[row, parents[row]]
    separations[order[0]] = separations.max()
    centres = sorted(order, key=lambda row: -densities[row] * separations[row])[:k]
    for row in order:
        labels[row] = centres.index(row) if row in centres else labels[parents[row]]
    return densities, separations, labels
