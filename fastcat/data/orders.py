"""The order of a column's answers, where categoricals or value labels imply one."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from fastcat.data.labels import Label
from fastcat.data.numbers import RATING_SPAN
from fastcat.data.scales.words import sounds_like_rating


def merged_order(orders: Sequence[Sequence[Label]]) -> list[Label] | None:
    """One order that agrees with those of all the batches, or None if they contradict."""
    if len(orders) == 1:
        return list(orders[0])
    before: dict[Label, list[Label]] = {label: [] for order in orders for label in order}
    for order in orders:
        for earlier, later in pairwise(order):
            before[later].append(earlier)
    try:
        return list(TopologicalSorter(before).static_order())
    except CycleError:
        return None


def labelled_scale(codes: Mapping[Label, float]) -> list[Label] | None:
    """Value labels in code order, if they read like the points of a scale, whatever its subject.

    That takes consecutive codes, and either two graded ends, or one graded end and two halves
    that each repeat a word, as from "very liberal" to "vry conservative".
    """
    points = sorted(codes, key=codes.__getitem__)
    steps = {codes[later] - codes[earlier] for earlier, later in pairwise(points)}
    if not 3 <= len(points) <= RATING_SPAN or steps != {1}:
        return None
    texts, half = [str(point).casefold() for point in points], len(points) // 2
    graded_ends = sounds_like_rating(texts[0]) + sounds_like_rating(texts[-1])
    has_poles = half > 1 and _share_a_word(texts[:half]) and _share_a_word(texts[-half:])
    return points if graded_ends + has_poles >= 2 else None


def _share_a_word(texts: Sequence[str]) -> bool:
    return bool(set(texts[0].split()).intersection(*map(str.split, texts[1:])))
