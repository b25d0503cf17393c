"""The small tables of the worked examples."""

import numpy as np
import pandas as pd

from fastcat.engine import per_row
from fastcat.engine.pool import Pool

CATEGORICAL = pd.DataFrame(
    {
        "A": [0, 0, 0, 0, 1, 2, 2, 2],
        "B": [0, 1, 1, 2, 3, 3, 4, 3],
        "C": [0, 0, 1, 0, 1, 2, 1, 2],
        "D": [0, 0, 0, 0, 1, 1, 0, 1],
    }
)
KINDS = {"A": "ordinal", "B": "ordinal", "C": "nominal", "D": "nominal"}
LABELS = [0, 0, 0, 0, 0, 1, 1, 1]

MIXED = pd.DataFrame(
    {
        "x1": [0, 1, 2, 4, 5, 6, 9, 10],
        "x2": [2, 0, 3, 9, 10, 7, 4, 5],
        "c1": list("aabbbccc"),
        "c2": list("xxxyyyxy"),
    }
)
MIXED_KINDS = {"x1": "numeric", "x2": "numeric"}


def one_update(model, frame, labels):
    """The rule's costs for a given partition, and each row's cost in each cluster under them."""
    survey = model.code(frame)
    pool, rule = Pool(survey.blocks.only()), model._rule(survey)
    costs = rule.costs(pool.tally(np.array([labels]), max(labels) + 1, rule.smoother))
    table = costs.table + getattr(rule, "left_out", 0)
    return costs, per_row.row_costs(pool.block, type(costs)(**vars(costs) | {"table": table}))


def partition(labels):
    """Labels numbered by first appearance, as text."""
    return "".join(map(str, pd.factorize(np.asarray(labels))[0]))


def numbers(text):
    return np.array(text.split(), float)
