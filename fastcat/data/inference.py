"""Decides what each column is, from the census and from what the user declared."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np

from fastcat.data import bystanders, scales
from fastcat.data.cells import MAX_LEVELS
from fastcat.data.census import Census
from fastcat.data.declarations import Declaration
from fastcat.data.labels import Label, as_label, as_number, match_key, sort_key
from fastcat.data.numbers import RATING_SPAN, off_scale_codes, quantile_bins, to_numbers
from fastcat.data.schema import NOT_TICKED, Column, Kind
from fastcat.errors import InputError


def infer_column(
    name: str, census: Census, declared: Declaration, *, is_named: bool, verbatim: bool
) -> Column:
    """With ``verbatim``, every distinct value of a question is a category of its own."""
    return _Inference(name, census, declared, is_named, verbatim).column()


class _Inference:
    def __init__(
        self, name: str, census: Census, declared: Declaration, is_named: bool, verbatim: bool
    ) -> None:
        self.name, self.census, self.declared = name, census, declared
        self.is_named, self.verbatim = is_named, verbatim
        self.values = census.columns[name]
        self.notes: list[str] = []
        self.missing: list[Label] = []
        self.counts = self._distinct_answers()
        listed = self.values.hints.missing if declared.missing is None else declared.missing
        kept = set(map(match_key, declared.levels or ()))
        self._set_aside([code for code in map(as_label, listed) if code is not None], but=kept)

    def column(self) -> Column:
        reason = self._reason_to_ignore()
        if reason and self.declared.kind is None and self.declared.role is None:
            return Column(self.name, "ignore", question=self.values.hints.question, note=reason)
        self._refuse_unusable()
        match self.declared.kind:
            case "numeric":
                return self._numeric()
            case "ordinal":
                return self._ordinal()
            case "multiple":
                return self._multiple() or self._nominal()
            case "nominal":
                return self._nominal()
        return self._nominal() if self.verbatim else self._inferred()

    def _inferred(self) -> Column:
        if self.values.form == "ordered":
            return self._ordinal()
        answers = [label for label in self.counts if not _is_non_answer(label)]
        is_plain = self.values.form == "plain" or bool(self.values.hints.codes)
        if self.values.many_numbers or (is_plain and answers and all(map(_is_quantity, answers))):
            self._set_aside_off_scale()
            points = self._rating_points()
            if points is None:
                return self._numeric()
            self.notes.append("whole numbers, taken as ordered")
            return self._build("ordinal", points)
        texts = [label for label in answers if isinstance(label, str)]
        if len(texts) == len(answers) > 1 and (order := scales.scale_order(texts)):
            self._set_aside(
                [label for label in self.counts if _is_non_answer(label)], inferred=True
            )
            self.notes.append("a rating scale")
            return self._build(
                "ordinal", [*order, *sorted(set(self.counts) - {*order}, key=sort_key)]
            )
        return (self._multiple() if self.values.form == "plain" else None) or self._nominal()

    def _nominal(self) -> Column:
        levels = sorted({*self.counts, *(self.declared.levels or ())}, key=sort_key)
        tick_box = self.declared.tick_box
        if tick_box is None:
            holds_its_label = len(levels) == 1 and isinstance(levels[0], str | bool)
            has_blanks = self.counts.total() < self.census.n_rows and not self.missing
            tick_box = self.values.hints.tick_box or (holds_its_label and has_blanks)
        if tick_box:
            self.notes.append("a tick box: blank means not ticked")
            levels = [NOT_TICKED, *(level for level in levels if level != NOT_TICKED)]
        return self._build("nominal", levels, tick_box=tick_box)

    def _ordinal(self) -> Column:
        order = self._given_order()
        if order is None:
            self._set_aside_off_scale()
            if all(as_number(label) is not None for label in self.counts):
                return self._build(
                    "ordinal", self._rating_points() or sorted(self.counts, key=sort_key)
                )
            order = scales.scale_order([str(label) for label in self.counts])
            if order is None:
                raise self._error("is declared ordinal, but its order is unknown: list its levels")
        return self._build("ordinal", order)

    def _numeric(self) -> Column:
        ranks: Sequence[Label] = ()
        self._set_aside([label for label in self.counts if _is_non_answer(label)], inferred=True)
        if texts := [label for label in self.counts if as_number(label) is None]:
            ranks = self._given_order() or scales.scale_order(list(map(str, self.counts))) or ()
            if self.values.many_numbers or not ranks:
                raise self._error(
                    f"holds numbers, but also {texts[0]!r}: list that as missing in the schema"
                )
        numbers = self.census.sampled(
            self.name, lambda cells: to_numbers(cells, self.missing, ranks)
        )
        bins = quantile_bins(
            np.where(np.isinf(numbers), np.nan, numbers), self.census.sampled_weights
        )
        medians: list[Any] = [as_label(median) for _, median, _ in bins]
        ranges = tuple((low, high) for low, _, high in bins)
        return self._build("numeric", medians, bins=ranges, ranks=tuple(ranks))

    def _multiple(self) -> Column | None:
        texts, separator = [str(label) for label in self.counts], self.declared.separator
        options: Sequence[Label] | None = self.declared.levels
        if not (separator and options):
            found = scales.split_options(texts, list(self.counts.values()))
            if found is None and self.declared.kind != "multiple":
                return None
            separator = separator or (found[0] if found else ",")
            pieces = {piece.strip() for text in texts for piece in text.split(separator)} - {""}
            options = options or sorted(found[1] if found and found[0] == separator else pieces)
        self.notes.append("several answers in a cell: one yes/no item per option")
        return self._build("multiple", options, separator=separator)

    def _build(self, kind: Kind, levels: Sequence[Label], **details: Any) -> Column:
        if self.missing:
            self.notes.append(f"off the scale: {', '.join(map(str, self.missing))}")
        return Column(
            self.name,
            kind,
            tuple(levels),
            tuple(sorted(self.missing, key=sort_key)),
            self.declared.weight,
            self.declared.role or "cluster",
            self.values.hints.question,
            "; ".join(self.notes),
            **details,
        )

    def _distinct_answers(self) -> Counter[Label]:
        """Counts by answer, each in its declared or else its commonest spelling."""
        listed = [*(self.declared.levels or ()), *(self.declared.missing or ())]
        exact, spelling = set(listed), {match_key(label): label for label in reversed(listed)}
        counts: Counter[Label] = Counter()
        for label, count in sorted(self.values.counts.items(), key=lambda x: (-x[1], str(x[0]))):
            key = match_key(label)
            if label == "NA" and self.values.hints.is_text and key not in spelling:
                continue
            if label not in exact and (key in spelling or not self.verbatim):
                tidy = label.strip() if isinstance(label, str) else label
                label = spelling.setdefault(key, tidy)
            if label in counts and not self.notes and isinstance(key, str):
                self.notes.append(f"spellings of {label!r} and the like are one answer")
            counts[label] += count
        return counts

    def _set_aside(self, codes: Sequence[Label], inferred: bool = False, but: Any = ()) -> None:
        """Take answers off the scale; none that are merely inferred, if the user listed them."""
        if not codes or (inferred and self.declared.missing is not None):
            return
        spelling = {match_key(label): label for label in self.counts}
        for code in codes:
            code = code if code in self.counts else spelling.get(match_key(code), code)
            if code not in self.missing and match_key(code) not in but:
                self.missing.append(code)
                del self.counts[code]

    def _set_aside_off_scale(self) -> None:
        self._set_aside([label for label in self.counts if _is_non_answer(label)], inferred=True)
        numbers = [number for number in map(as_number, self.counts) if number is not None]
        self._set_aside(off_scale_codes(numbers), inferred=True)

    def _rating_points(self) -> list[Label] | None:
        """Every whole number from the least to the greatest, if they are few."""
        numbers: list[Any] = [as_number(label) for label in self.counts]
        if self.values.many_numbers or not numbers or any(number % 1 for number in numbers):
            return None
        points = range(int(min(numbers)), int(max(numbers)) + 1)
        skipped = set(map(match_key, self.missing))
        is_short = points.stop - points.start <= RATING_SPAN
        return [point for point in points if point not in skipped] if is_short else None

    def _given_order(self) -> list[Label] | None:
        """The order that the user or the categoricals state, checked against the answers."""
        if self.declared.levels:
            order = list(self.declared.levels)
            kept = set(map(match_key, order))
            codes = off_scale_codes([n for n in map(as_number, self.counts) if n is not None])
            strays = [x for x in self.counts if _is_non_answer(x) or as_number(x) in codes]
            self._set_aside(strays, inferred=True, but=kept)
        elif self.values.orders:
            order = self._merged_order()
            self._set_aside(
                [label for label in self.counts if _is_non_answer(label)], inferred=True
            )
            off = set(map(match_key, self.missing))
            unused = [x for x in order if _is_non_answer(x) and x not in self.counts]
            order = [x for x in order if match_key(x) not in off and x not in unused]
        else:
            return None
        kept = set(map(match_key, order))
        if strays := [label for label in self.counts if match_key(label) not in kept]:
            raise self._error(
                f"has the answer {strays[0]!r}, which is not among its levels: "
                "add it to the levels, or to missing, in the schema"
            )
        return order

    def _merged_order(self) -> list[Label]:
        if len(self.values.orders) == 1:
            return list(self.values.orders[0])
        before: dict[Label, list[Label]] = {}
        for order in self.values.orders:
            before.update((label, []) for label in order if label not in before)
            for earlier, later in pairwise(order):
                before[later].append(earlier)
        try:
            return list(TopologicalSorter(before).static_order())
        except CycleError:
            raise self._error(
                "is ordered differently in different files: list its levels"
            ) from None

    def _reason_to_ignore(self) -> str:
        values = self.values
        if values.hints.ignore or values.hints.is_weight:
            return values.hints.ignore or bystanders.WEIGHT_NOTE
        if values.form == "time":
            return "a date or time"
        if not (self.counts or values.many_numbers):
            return "no answers"
        if values.many_texts and not _all_numbers(self.counts):
            return bystanders.text_reason(self.name, self.counts, len(self.counts))
        if not (values.many_numbers or _all_numbers(self.counts)):
            reason = bystanders.text_reason(self.name, self.counts, self.counts.total())
            is_multiple = reason == "free text" and scales.split_options(
                list(map(str, self.counts)), list(self.counts.values())
            )
            return "" if is_multiple or values.form == "ordered" else reason
        is_rating = not values.many_numbers and len(self.counts) <= RATING_SPAN
        if not self.is_named or (is_rating and not bystanders.is_weight_name(self.name)):
            return ""
        return bystanders.number_reason(self.name, self.census.sampled(self.name, to_numbers))

    def _refuse_unusable(self) -> None:
        if self.values.form == "time":
            raise self._error("holds dates or times: turn them into numbers or text first")
        if self.values.many_texts:
            raise self._error(
                f"has more than {MAX_LEVELS:,} different answers, the limit: "
                'group them, or declare it "numeric" or "ignore"'
            )
        if math.inf in self.counts or -math.inf in self.counts:
            raise self._error("holds an infinite number (inf)")

    def _error(self, fault: str) -> InputError:
        return InputError(f"Column {self.name!r} {fault}.")


def _is_non_answer(label: Label) -> bool:
    return isinstance(label, str) and scales.is_non_answer(label)


def _all_numbers(counts: Mapping[Label, int]) -> bool:
    return all(as_number(label) is not None for label in counts)


def _is_quantity(label: Label) -> bool:
    """Booleans are not, nor codes with leading zeros such as postcodes."""
    if isinstance(label, str):
        return as_number(label) is not None and not (label[0] == "0" and label[1:2].isdigit())
    return not isinstance(label, bool)
