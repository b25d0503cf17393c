"""Twenty million rows on two Dask workers of one thread each."""

from collections.abc import Iterator

from benchmarks import large, ours
from benchmarks.cases import ARI_NO_LOWER, SAME_PARTITION, Case, Quality
from benchmarks.data import MILLION, Repeated
from benchmarks.jobs import job, peer

SURVEY, TENTH = Repeated(20 * MILLION), Repeated(2 * MILLION)


def cases() -> Iterator[Case]:
    for method, quality in ("latent-class", Quality("ARI")), ("k-profiles", SAME_PARTITION):
        pair = (job(tool, SURVEY, method=method) for tool in (large.dask_fit, ours.fit))
        yield Case(f"memory/{method}", *pair, 1 / 2, quality)

    fit = job(large.dask_fit, SURVEY, method="latent-class")
    yield Case("dask-ml/tenth", fit, peer(large.dask_ml_kmeans, TENTH), 1, ARI_NO_LOWER)
    yield Case("dask-ml/all", fit, peer(large.dask_ml_kmeans, SURVEY), 10, ARI_NO_LOWER)

    on_all, on_tenth = job(large.dask_pass, SURVEY), job(large.dask_pass, TENTH)
    flat = Quality("bytes per pass", lambda ours, tenths: ours <= 1.2 * tenths)
    yield Case("pass", on_all, on_tenth, None, flat)
