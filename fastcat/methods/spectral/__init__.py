"""Natural-neighbour spectral clustering. docs/methods/spectral.md has the formulas."""

from fastcat.methods.spectral.estimator import NaturalSpectral

__all__ = ["NaturalSpectral"]
