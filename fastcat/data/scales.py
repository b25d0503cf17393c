"""What a column's distinct labels say: non-answers, rating scales and lists of ticked options."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

_NON_ANSWER = re.compile(
    r"(i (am )?|im )?("
    r"(do ?n[o ]?t|did ?n[o ]?t|does ?n[o ]?t) (know|remember|recall|answer|apply)( enough.*)?"
    r"|(do ?n[o ]?t) understand( th\w+ question)?|(can ?n[o ]?t|cant) (say|choose|remember)"
    r"|(prefer|rather|d rather|would (rather|prefer)|choose) not( to)?"
    r"( say| answer| respond| disclose)?|(do ?n[o ]?t) (wish|want) to (say|answer|disclose)"
    r"|refus(ed?|al)( to (say|answer))?|declined?( to (say|answer|state))|declined"
    r"|not (applicable|sure|asked|answered|stated|ascertained)|no (answer|response|opinion)"
    r"|unsure|inapplicable|missing|skipped( on web)?|dk|dkna|na|iap"
    r"|wei(ss|ß) (ich )?nicht|keine angabe|(je )?ne sai[st] pas|nsp|sans r[ée]ponse"
    r"|no (sabe|s[ée]|contesta|aplica))"
)

# A scale is its poles. A point is a pole with an optional strength: "very" + "un" + "likely".
_POLES = """
    agree/disagree satisfied/dissatisfied approve/disapprove support/oppose favor/oppose
    favour/oppose like/dislike good/bad good/poor well/badly well/poorly easy/difficult easy/hard
    positive/negative better/worse high/low higher/lower more/less true/false strong/weak
    conservative/liberal optimistic/pessimistic increased/decreased trust/distrust yes/no will/wont
    acuerdo/desacuerdo daccord/désaccord zu/ab
"""
_POLE_PAIRS = [tuple(pair.split("/")) for pair in _POLES.split()]
_NEGATIVE_PREFIXES = ("un", "dis", "in", "im", "ir", "non")
_STRENGTHS = """
    not at all, überhaupt nicht, gar nicht, pas du tout, nada: -5 | not, nicht, pas, no: -4
    not very, not too, not so, not that, not really, not particularly, eher nicht, plutôt pas: -3
    slightly, a little, a bit, mildly, only a little, only slightly, poco: 1
    somewhat, tend to, rather, probably, eher, plutôt, algo, partly, partially: 2
    moderately, fairly, pretty, reasonably, moderate: 3 | quite, mostly, bastante, assez: 4
    very, strongly, highly, much, a lot, really, definitely, sehr, très, muy: 6
    extremely, very strongly, very much, a great deal: 7
    completely, totally, entirely, absolutely, fully, voll und ganz, voll, tout à fait: 8
    totalmente, completamente: 8
"""
_PLAIN = 5  # A pole alone lies between "quite" and "very".
_MIDDLE = re.compile(
    r"neither\b.*|neutral|undecided|indifferent|mixed|average|fair|ok(ay)?|medium|maybe|moderate"
    r"( middle of the road)?|middle of the road|(stayed |about )?the same|no change|might or might"
    r" not|teils teils|weder\b.*|ni .* ni .*|neutre"
)
# Scales whose points are different words. Words in one group tie, so cannot occur together.
_LADDERS = """
    never, none of the time | almost never, hardly ever, very rarely | rarely, seldom,
    a little of the time | occasionally, once in a while | sometimes, some of the time |
    about half the time, half the time | fairly often | often, frequently, regularly | very often,
    very frequently | usually, most of the time, mostly | almost always, nearly always | always,
    all of the time, all the time

    never, not at all | less often, rarely, less than once a year | yearly, annually, once a year |
    a few times a year, several times a year | less than once a month, less than monthly |
    monthly, once a month | once or twice a month | a few times a month, several times a month,
    2 3 times a month | less than once a week | weekly, once a week, every week |
    once or twice a week | a few times a week, several times a week, 2 3 times a week |
    4 6 times a week | most days, almost every day, almost daily | daily, every day, once a day |
    a few times a day, several times a day, multiple times a day

    not at all | several days | more than half the days | nearly every day

    terrible, awful | very poor, very bad | poor, bad | below average | fair, only fair | average,
    ok, okay, satisfactory | above average | good | very good | great | excellent | outstanding

    none, not at all, none at all, nothing, nothing at all | hardly any, very little |
    not much, not very much, not too much, not really | a little, little, a little bit, slightly,
    only a little | some, somewhat, only some, to some extent | moderately, a moderate amount,
    a fair amount | quite a bit, quite a lot, much | a lot, very, very much | a great deal,
    extremely, to a great extent | completely

    none | very low, very small | low, small, mild | medium, moderate, middle, mid, average |
    high, large, severe | very high, very large, very severe

    too little, too few, too low, not enough | about right, just right, about the right amount |
    too much, too many, too high

    nie, nunca, jamais | selten, rara vez, rarement | manchmal, gelegentlich, a veces, parfois |
    oft, häufig, a menudo, souvent | sehr oft, sehr häufig | immer, siempre, toujours
"""


def _phrases(group: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in group.split(",")]


_STRENGTH = {
    phrase: int(strength)
    for group, strength in re.findall(r"([^:|]+): (-?\d)", _STRENGTHS)
    for phrase in _phrases(group)
}
_STRENGTH_WORDS = re.compile(rf"\b({'|'.join(sorted(_STRENGTH, key=len, reverse=True))})\b")
_RUNGS = [
    {phrase: rank for rank, group in enumerate(ladder.split("|")) for phrase in _phrases(group)}
    for ladder in _LADDERS.split("\n\n")
]
_MAX_WORDED_POINTS = 11

_NUMBERED = re.compile(
    r"[(\[]?([-+]?\d{1,2})(?:[)\]]?$|[)\].:=]?\s*[-\u2013:=]?\s*\(?(?<!\d)[^\W\d])"
    r"|\D+[(\[]([-+]?\d{1,2})[)\]]$"
)
_AMOUNT = re.compile(r"((?<![\w%])(?<!\d )-)?(\d+(?:[., ]\d{3}(?!\d))*)(?:[.,](\d+))?(k\b)?")
_BELOW = re.compile(r"<|≤|\b(under|less|fewer|below|up to|younger|unter|bis zu|moins|menos|lt)\b")
_ABOVE = re.compile(r">|≥|\+|\b(over|more|above|older|greater|plus|up|über|mehr|ab|más)\b")
_RANGE_WORDS = re.compile(r"\b(to|and|or|than|but|from|between|bis|als|oder|und|de|à|a|o|ou|y)\b")
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "year": 365}
_ZERO = {"none", "never", "zero", "nothing"}


def is_non_answer(label: str) -> bool:
    """Whether a label declines the question, as "Don't know" and "Not sure / Refused" do."""
    text = re.sub(r"\b([nd])[/.]([ak])\b", r"\1\2", label.lower())
    parts = [_words(part) for part in re.split(r"[/,;()]| or ", text)]
    if "(na)" in text:  # "Unfamiliar (N/A)"
        return True
    parts = [re.sub(r"^\d+ ", "", part) for part in parts if part and not part.isdigit()]
    return bool(parts) and all(_NON_ANSWER.fullmatch(part) for part in parts)


def scale_order(labels: Sequence[str]) -> list[str] | None:
    """The labels from low to high if they form a rating scale or a set of ranges, else None."""
    if len(labels) < 2:
        return None
    readings: list[Callable[[Sequence[str]], Sequence | None]] = [_by_amount, _by_number]
    if len(labels) <= _MAX_WORDED_POINTS:
        readings += [_by_ladder, _by_strength]
    for reading in readings:
        ranks = reading(labels)
        if ranks and len(set(ranks)) == len(labels):
            return [label for _, label in sorted(zip(ranks, labels, strict=True))]
    return None


def _words(label: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['\u2019`]", "", label.lower())))


def _by_ladder(labels: Sequence[str]) -> list[int] | None:
    points = [_words(label) for label in labels]
    for rungs in _RUNGS:
        if all(point in rungs for point in points):
            return [rungs[point] for point in points]
    return None


def _by_strength(labels: Sequence[str]) -> list[float] | None:
    """Ranks of points that share one pole, or two opposite ones, and differ in strength."""
    points: list[tuple[str, int]] = []
    for label in labels:
        text = _words(label)
        if _MIDDLE.fullmatch(text):
            points.append(("", 0))
            continue
        strengths = [_STRENGTH[word] for word in _STRENGTH_WORDS.findall(text)] or [_PLAIN]
        pole = " ".join(_STRENGTH_WORDS.sub("", text).split()) or text
        # In "definitely not" and "not at all", the negation carries the sign.
        negated = len(strengths) > 1 and min(strengths) < 0
        points.append((pole, -max(strengths) if negated else strengths[0]))
    poles = sorted({pole for pole, _ in points if pole})
    if not 0 < len(poles) <= 2 or (len(labels) == 2 and {s for _, s in points} <= {_PLAIN, -4, 0}):
        return None
    low = None
    if len(poles) == 2:
        low = next((b for a, b in (poles, poles[::-1]) if _is_opposite(a, b)), None)
        if low is None:
            return None
    elif any(_is_opposite(high, poles[0]) for high, _ in _POLE_PAIRS):
        low = poles[0]
    return [-strength if pole == low else strength for pole, strength in points]


def _is_opposite(high: str, low: str) -> bool:
    highs, lows = set(high.split()), set(low.split())
    return any(
        (a, b) in _POLE_PAIRS or any(b == prefix + a for prefix in _NEGATIVE_PREFIXES)
        for a in highs - lows
        for b in lows - highs
    )


def _by_number(labels: Sequence[str]) -> list[int] | None:
    numbers = []
    for label in labels:
        if not (match := _NUMBERED.match(label.strip())):
            return None
        numbers.append(int(match[1] or match[2]))
    return numbers


def _by_amount(labels: Sequence[str]) -> list[tuple[float, float]] | None:
    spans = []
    for label in labels:
        text = label.lower()
        amounts = [
            float(f"{sign}{re.sub(r'[., ]', '', whole)}.{part}") * (1000 if k else 1)
            for sign, whole, part, k in _AMOUNT.findall(text)
        ]
        if not amounts or re.match(r"[a-z]+\d", text):
            return None
        spans.append((-math.inf if _BELOW.search(text) else amounts[0], amounts[-1]))
    return spans


def split_options(labels: Sequence[str], counts: Sequence[int]) -> tuple[str, list[str]] | None:
    """The separator and the options, if cells list several ticked options; else None."""
    for separator in ";|,":
        seen = Counter(part.strip() for label in labels for part in label.split(separator))
        if sum(separator in label for label in labels) > 1 and min(seen.values()) > 1:
            return separator, sorted(seen)
    return None


def options_in(label: str, separator: str, options: Sequence[str]) -> set[str]:
    """The options that one cell lists."""
    return {part.strip() for part in label.split(separator)} & set(options)
