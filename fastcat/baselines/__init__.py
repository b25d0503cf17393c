"""Methods kept only to compare others with. They fit and label, but do not predict or save."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastcat.baselines.base import Baseline

# Each baseline's name in ``compare``, with its module and class.
BASELINES = {
    "k-centers": ("k_centers", "KCenters"),
    "weighted-k-prototypes": ("weighted_k_prototypes", "WeightedKPrototypes"),
    "jdm-k-modes": ("jdm", "JDMKModes"),
    "ijm-spectral": ("ijm_spectral", "IJMSpectral"),
    "density-peaks": ("density_peaks", "DensityPeaks"),
}

__all__ = [name for _, name in BASELINES.values()]


def __getattr__(name: str) -> type["Baseline"]:
    for module, class_name in BASELINES.values():
        if class_name == name:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
