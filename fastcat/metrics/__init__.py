"""How good a clustering is: against known classes, or by the data alone."""

from fastcat.metrics.agreement import (
    accuracy,
    adjusted_rand_score,
    normalized_mutual_info_score,
    purity,
)
from fastcat.metrics.center_distance import mean_center_distance
from fastcat.metrics.separation import category_utility, silhouette

ari = adjusted_rand_score
nmi = normalized_mutual_info_score

__all__ = [
    "accuracy",
    "adjusted_rand_score",
    "ari",
    "category_utility",
    "mean_center_distance",
    "nmi",
    "normalized_mutual_info_score",
    "purity",
    "silhouette",
]
