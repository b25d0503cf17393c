"""Shapes that nothing was tuned to. Everywhere the aim is twice the speed of the peer."""

import platform
from collections.abc import Collection, Iterator
from dataclasses import replace

from benchmarks import ours, peers
from benchmarks.cases import Case, Quality
from benchmarks.data import MILLION, SURVEYS, Data, Nominal, Real, Standard
from benchmarks.jobs import job, peer

TARGET = 2
ROWS = 100_000
FRAMES = ("codes", "categoricals", "strings", "objects", "polars", "arrow")
FILES = ("csv", "parquet")

SHAPES: dict[str, Data] = {
    **{f"rows/{rows}": Standard(rows) for rows in (200, 2000, 20_000, 200_000, MILLION)},
    "columns/3": Nominal(ROWS, 3),
    "columns/200": Nominal(50_000, 200),
    "columns/2000": Nominal(5000, 2000),
    **{f"k/{k}": Standard(ROWS, k) for k in (2, 5, 9, 17, 64, 300)},
    "levels/500": Nominal(50_000, 6, levels=500),
    "blanks": Standard(ROWS, blanks=0.5),
    "weights": Standard(ROWS, weighted=True),
}

# Each pairing's method, its settings and its peer. faiss trains once, on a sample, so it meets
# one start of ours.
_PAIRINGS = {
    "k-profiles": ("k-profiles", {}, peers.kmeans),
    "faiss": ("k-profiles", {"n_init": 1}, peers.faiss),
    "k-modes": ("k-modes", {}, peers.kluster_fudge),
    "latent-class": ("latent-class", {}, peers.stepmix),
}
_SMALL = {
    *("rows/200", "rows/2000"),
    *("surveys/anes_2000_election", "surveys/bfi", "surveys/young_people"),
}
# Elsewhere StepMix takes minutes, and the latent classes meet the much quicker KMeans.
_WITHIN_STEPMIX = {*_SMALL, "rows/20000", "columns/3", "k/2", "k/5", "k/9", "weights"}

_THREADS = ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_MACHINES = {"one-thread": dict.fromkeys(_THREADS, "1")}
if platform.machine() == "x86_64":
    _MACHINES["no-avx512"] = {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "",  # Or Numba adds the host's features to the named CPU's.
        "OPENBLAS_CORETYPE": "Haswell",
        "FAISS_OPT_LEVEL": "avx2",
        "FAISS_SIMD_LEVEL": "AVX2",
    }


def cases() -> Iterator[Case]:
    for shape, data in SHAPES.items():
        yield from _pairings(shape, data)
    yield from _ten_million()
    for path in sorted(SURVEYS.glob("*.parquet")):
        yield from _pairings(f"surveys/{path.stem}", Real(path.stem))
    for machine, environment in _MACHINES.items():
        for case in _pairings(machine, Standard()):
            yield case._replace(
                ours=replace(case.ours, environment=environment),
                peer=replace(case.peer, environment=environment),
            )
    yield from _interfaces(Standard())
    yield from _predictions(Standard(ROWS))


def _pairings(shape: str, data: Data, names: Collection[str] = _PAIRINGS) -> Iterator[Case]:
    quality = Quality("CUM" if isinstance(data, Real) else "ARI")
    for name in names:
        method, settings, tool = _PAIRINGS[name]
        if tool is peers.stepmix and shape not in _WITHIN_STEPMIX:
            tool = peers.kmeans
        fit = job(ours.fit, data, method=method, **settings)
        # kluster-fudge compiles again for wider codes, which a few rows may not bring.
        warmed = job if tool is peers.kluster_fudge else peer
        yield Case(f"{shape}/{name}", fit, warmed(tool, data), TARGET, quality)
        if shape in _SMALL and not settings:
            ten_starts = warmed(tool, data, starts=10)
            yield Case(f"{shape}/{name}/ten-starts", fit, ten_starts, TARGET, quality)


def _ten_million() -> Iterator[Case]:
    """KMeans' copies of the one-hot matrix would outgrow most machines, so faiss stands in."""
    data = Standard(10 * MILLION)
    shape = f"rows/{data.rows}"
    yield from _pairings(shape, data, ("faiss", "k-modes"))
    fit = job(ours.fit, data, method="latent-class")
    yield Case(f"{shape}/latent-class", fit, peer(peers.faiss, data), TARGET)


def _interfaces(data: Data) -> Iterator[Case]:
    for form in FRAMES:
        fit = job(ours.fit, data, method="latent-class", form=form)
        yield Case(f"interfaces/{form}", fit, peer(peers.kmeans, data), TARGET)
    for form in FILES:
        command = job(ours.cluster_command, data, form=form)
        yield Case(
            f"interfaces/{form}", command, peer(peers.kmeans_script, data, form=form), TARGET
        )


def _predictions(data: Data) -> Iterator[Case]:
    for name, rows in ("one-row", 1), ("all-rows", data.rows):
        kmeans = peer(peers.kmeans_predict, data, rows=rows)
        for form in "codes", "categoricals":
            predict = job(ours.predict, data, form=form, rows=rows)
            yield Case(f"predict/{name}/{form}", predict, kmeans, TARGET, None)
