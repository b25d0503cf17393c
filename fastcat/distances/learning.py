"""Learns a named distance from a survey, once."""

from fastcat.data.features import Features
from fastcat.data.survey import Survey
from fastcat.distances import formulas
from fastcat.distances.pairs import PairTables
from fastcat.distances.tables import LevelTables
from fastcat.errors import InputError

Metric = str | formulas.PairFunction

METRICS = {
    "hamming": formulas.hamming,
    "rank": formulas.rank,
    "newdm": formulas.newdm,
    "ebdm": formulas.ebdm,
    "udm": formulas.udm,
    "adm": formulas.adm,
    "dilca": formulas.dilca,
    "cms": formulas.cms,
}
SELF_WEIGHTING = ("newdm", "ebdm", "udm")  # These weigh the columns themselves.
MAX_TABLE_LEVELS = 2000
MAX_TOTAL_LEVELS = 100_000


def learn(survey: Survey, metric: Metric) -> LevelTables:
    if not callable(metric) and not (isinstance(metric, str) and metric in METRICS):
        raise InputError(
            f"metric must be a function or one of {', '.join(METRICS)}; not {metric!r}."
        )
    if ("tables", metric) not in survey.memo:
        survey.memo["tables", metric] = _learn(pair_tables(survey.whole), metric)
    return survey.memo["tables", metric]


def pair_tables(survey: Survey) -> PairTables:
    return survey.memo.setdefault("pairs", PairTables(survey.blocks, survey.features, survey.unit))


def _past_limit(features: Features, metric: Metric) -> str:
    """Why the metric cannot be learned for these columns, or ""."""
    if metric == "hamming":
        return ""
    sizes = features.sizes * (features.is_ordinal if metric == "rank" else 1)
    if sizes.max(initial=0) > MAX_TABLE_LEVELS:
        name = features.names[sizes.argmax()]
        return f"column {name!r} has {sizes.max():,} levels, and the limit is {MAX_TABLE_LEVELS:,}"
    if sizes.sum() > MAX_TOTAL_LEVELS:
        return (
            f"the columns have {sizes.sum():,} levels in all, and the limit is {MAX_TOTAL_LEVELS:,}"
        )
    return ""


def _learn(pairs: PairTables, metric: Metric) -> LevelTables:
    if reason := _past_limit(pairs.features, metric):
        raise InputError(
            f"Cannot learn this distance: {reason}. Use metric='hamming', or leave columns out."
        )
    if not pairs.features.columns:
        return LevelTables.mismatches(pairs.features)
    tables = formulas.general(pairs, metric) if callable(metric) else METRICS[metric](pairs)
    if tables.largest < 1e-12:
        raise InputError(
            f"Under {metric!r} all answers are alike, because no column tells anything about "
            "another. Use 'newdm' or 'hamming'."
        )
    return tables
