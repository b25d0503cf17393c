"""The clustering methods, and their names on the command line."""

from importlib import import_module
from typing import TYPE_CHECKING

from fastcat.errors import InputError

if TYPE_CHECKING:
    from fastcat.methods.base import Clusterer

# Each method's class, which ``fastcat`` exports.
METHODS = {
    "latent-class": "LatentClass",
    "k-profiles": "KProfiles",
    "k-modes": "KModes",
    "k-prototypes": "KPrototypes",
    "rough-k-modes": "RoughKModes",
    "ewkm": "EWKM",
    "ocil": "OCIL",
    "wocil": "WOCIL",
    "entropy-weighted": "EntropyWeighted",
    "spectral": "NaturalSpectral",
    "dual-neighbors": "DualNeighbors",
}


def method_class(name: str) -> type["Clusterer"]:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(METHODS)}.")
    return getattr(import_module("fastcat"), METHODS[name])
