"""Dual-neighbour clustering by its definition. Tables are (columns, rows); code 0 is blank."""

import numpy as np


def distances(values, codes, row_values, row_codes):
    squared = np.zeros(values.shape[1])
    for column, value in zip(values, row_values, strict=True):
        squared += (column - value) ** 2
    return squared, ((codes != row_codes[:, None]) | (codes == 0)).sum(axis=0)


def adjacency(values, codes, eps, t):
    rows = values.shape[1]
    edges = np.zeros((rows, rows), bool)
    for row in range(rows):
        squared, mismatches = distances(values, codes, values[:, row], codes[:, row])
        edges[row] = (squared <= eps**2 * (1 + 1e-9)) & (mismatches <= t)
    np.fill_diagonal(edges, False)
    return edges


def components(edges):
    labels = np.full(len(edges), -1)
    for seed in range(len(edges)):
        if labels[seed] < 0:
            label, frontier = labels.max() + 1, [seed]
            while len(frontier):
                labels[frontier] = label
                frontier = np.flatnonzero(edges[frontier].any(axis=0) & (labels < 0))
    return labels


def nearest(values, codes, row_values, row_codes, eps, t):
    ordered, nominal = ~np.isnan(row_values), row_codes != 0
    if not ordered.any() and not nominal.any():
        return -1
    if ordered.all() and (~nominal).sum() <= t:
        nominal[:] = True
    squared, mismatches = distances(
        values[ordered], codes[nominal], row_values[ordered], row_codes[nominal]
    )
    rows = np.flatnonzero((squared <= eps**2 * (1 + 1e-9)) & (mismatches <= t))
    return min(rows, key=lambda row: (squared[row], mismatches[row], row), default=-1)


def merge(values, codes, labels, weights, eps, t):
    labels = labels.copy()
    while True:
        names = np.unique(labels)
        members = [weights * (labels == name) for name in names]
        means = np.array([values @ member / member.sum() for member in members]).T
        modes = np.array(
            [[np.bincount(c, member * (c > 0)).argmax() for c in codes] for member in members]
        ).T
        pairs = []
        for first in range(len(names)):
            squared, mismatches = distances(means, modes, means[:, first], modes[:, first])
            pairs += [
                (squared[second], mismatches[second], names[first], names[second])
                for second in range(first + 1, len(names))
                if squared[second] <= eps**2 and mismatches[second] <= t
            ]
        if not pairs:
            return labels
        *_, kept, gone = min(pairs)
        labels[labels == gone] = kept


def random_case(seed, most_rows=700):
    """Values, codes, eps and t, often with repeats, blanks and pairs right on the threshold."""
    rng = np.random.default_rng(seed)
    rows, ordered = rng.integers(2, most_rows), rng.integers(5)
    nominal = rng.integers(0 if ordered else 1, 9) * (not ordered or rng.random() < 0.7)
    groups = rng.integers(6, size=rows)
    values = rng.random((ordered, 6))[:, groups] + rng.normal(0, 0.1, (ordered, rows))
    if rng.random() < 0.5:
        values = values.round(1)
    levels = rng.choice([2, 4, 200])
    codes = rng.integers(1, levels + 1, (nominal, 6))[:, groups]
    codes = np.where(rng.random(codes.shape) < 0.3, rng.integers(1, levels + 1, codes.shape), codes)
    codes[rng.random(codes.shape) < rng.choice([0, 0.08])] = 0
    picks = rng.integers(rows, size=rows) if rng.random() < 0.4 else np.arange(rows)
    eps = rng.choice([0, 0.01, 0.04, 0.1, 0.1, 0.2, 0.3, np.inf])
    return values.take(picks, 1), codes.astype(np.uint16).take(picks, 1), eps, int(rng.integers(4))
