"""A simulated survey whose true segments are known."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy import ndarray as Array

from fastcat.errors import InputError

_CUTS = (-1.3, -0.45, 0.45, 1.3)
_AGREEMENT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
_STATEMENTS = """compares_prices loyal_to_brands tries_new_things reads_reviews shops_online
    plans_purchases buys_local pays_for_quality follows_trends uses_coupons cooks_at_home
    travels_often saves_monthly exercises_weekly values_privacy trusts_adverts prefers_cash
    recycles enjoys_shopping short_of_time""".split()  # noqa: SIM905
_CHOICES = {
    "housing": "Owns, Rents",
    "area": "City, Suburb, Countryside",
    "region": "North, East, South, West",
    "household": "Alone, Couple, Family, Single parent, Shared",
    "commute": "Car, Bus, Train, Bicycle, On foot, Works at home",
    "news_source": "Television, Radio, Newspaper, Website, Social media, Podcast, Friends",
    "main_store": "Supermarket, Discounter, Market, Corner shop, Online, Organic, Wholesale, Farm",
    "holiday": "Beach, City break, Camping, Cruise, Skiing, Hiking, Road trip, Spa, At home",
    "hobby": "Sport, Music, Reading, Gaming, Cooking, Gardening, Crafts, Film, Dance, Photography",
    "industry": "Health, Education, Retail, Finance, Building, Farming, Transport, Software, "
    "Government, Media, Energy, Hospitality",
}
_NUMBERS = ("spend_z", "visits_z", "tenure_z", "income_z", "screen_time_z")


class Simulated(NamedTuple):
    table: pa.Table
    segments: Array  # Each row's true segment.
    best_labels: Array  # Its likeliest segment under the true parameters: no method does better.


def make_survey(
    n_rows: int = 1_000_000,
    n_segments: int = 8,
    *,
    blanks: float = 0.0,
    weights: bool = False,
    numbers: int = 0,
    random_state: int | None = 0,
) -> Simulated:
    """20 five-point ratings and 10 nominal questions of 2 to 12 answers.

    ``blanks`` is the share of cells left empty, ``weights`` adds a column "weight", and ``numbers``
    adds that many numeric columns of mean 0 and variance 1.
    """
    from scipy.special import log_softmax, ndtr

    if n_rows < 1 or n_segments < 1 or numbers < 0 or not 0 <= blanks < 1:
        raise InputError("make_survey needs rows and segments, and blanks from 0 to below 1.")
    model, random = np.random.default_rng(random_state).spawn(2)
    segments = random.integers(n_segments, size=n_rows, dtype=np.int32)
    evidence, columns = np.zeros((n_rows, n_segments), np.float32), {}

    def answer(chances: Array, labels: list[str], ordered: bool) -> pa.Array:
        luck, picks = random.random(n_rows, np.float32), np.zeros(n_rows, np.int8)
        for bound in chances.cumsum(axis=1).T[:-1].astype(np.float32):
            picks += luck > bound.take(segments)
        is_blank = random.random(n_rows, np.float32) < blanks if blanks else None
        logs = np.vstack([np.log(chances.T), np.zeros(n_segments)]).astype(np.float32)
        evidence[:] += logs.take(
            picks if is_blank is None else np.where(is_blank, -1, picks), axis=0
        )
        return pa.DictionaryArray.from_arrays(picks, labels, mask=is_blank, ordered=ordered)

    for name in _STATEMENTS:
        below = ndtr(np.subtract(_CUTS, model.normal(0, 0.8, (n_segments, 1))))
        columns[name] = answer(np.diff(below, prepend=0, append=1), list(_AGREEMENT), ordered=True)
    for name, choices in _CHOICES.items():
        logits = model.normal(0, 1.1, (n_segments, choices.count(",") + 1))
        columns[name] = answer(
            np.exp(log_softmax(logits, axis=1)), choices.split(", "), ordered=False
        )
    for at in range(numbers):
        means = model.normal(0, 0.8, n_segments).astype(np.float32)
        values = means[segments] + random.normal(size=n_rows)
        is_blank = random.random(n_rows) < blanks
        evidence -= ~is_blank[:, None] * (values[:, None].astype(np.float32) - means) ** 2 / 2
        name = _NUMBERS[at] if at < len(_NUMBERS) else f"measure_{at + 1}_z"
        columns[name] = pa.array((values - values.mean()) / (values.std() or 1), mask=is_blank)
    if weights:
        columns["weight"] = pa.array(random.lognormal(-0.125, 0.5, n_rows))
    return Simulated(pa.table(columns), segments, evidence.argmax(axis=1).astype(np.int32))
