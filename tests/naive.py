"""Slow, obvious references. They share no code with fastcat. Answers are floats, NaN if blank."""

import numpy as np


def random_answers(n_rows, sizes, blanks=0.0, seed=0, n_groups=3):
    """Answers 0, 1, ... that depend on a hidden group, with every level present."""
    random = np.random.default_rng(seed)
    groups = random.integers(n_groups, size=n_rows)
    columns = []
    for size in sizes:
        logits = random.normal(size=(n_groups, size))[groups] + random.gumbel(size=(n_rows, size))
        column = np.where(random.random(n_rows) < blanks, np.nan, logits.argmax(axis=1))
        column[random.choice(n_rows, size, replace=False)] = np.arange(size)
        columns.append(column)
    return np.column_stack(columns)


def one_hot(column):
    return (column[:, None] == np.unique(column[~np.isnan(column)])).astype(float)


def crosstab(left, right, weights):
    return one_hot(left).T @ (one_hot(right) * weights[:, None])


def entropy(counts):
    shares = counts[counts > 0] / counts.sum()
    return -(shares * np.log(shares)).sum()


def newdm_tables(answers, is_ordinal, weights):
    totals = [weights @ one_hot(column) for column in answers.T]
    evenness = np.array([entropy(total) / np.log(len(total)) for total in totals])
    tables = []
    for r, column in enumerate(answers.T):
        size = len(totals[r])
        table = np.zeros((size, size))
        for s, other in enumerate(answers.T):
            rows = [row if row.any() else totals[s] for row in crosstab(column, other, weights)]
            for a in range(size):
                for b in range(size):
                    gap = rows[a] / rows[a].sum() - rows[b] / rows[b].sum()
                    ordered = abs(gap.cumsum()[:-1]).sum() / (len(gap) - 1)
                    table[a, b] += ordered if is_ordinal[s] else abs(gap).sum() / 2
        if is_ordinal[r]:
            steps = table.diagonal(1)
            table = np.array(
                [[steps[min(a, b) : max(a, b)].sum() for b in range(size)] for a in range(size)]
            )
        tables.append(table * evenness[r] / evenness.sum())
    return tables


def row_costs(indicators, numbers, table, offsets, means, precisions):
    squares = (numbers[:, None, :] - means) ** 2 * precisions
    return indicators @ table.T + offsets + np.nansum(squares, axis=-1)


def renyi_entropy(left, right, sigma):
    return -np.log(np.exp(-((left[:, None] - right) ** 2) / (4 * sigma**2)).mean())
