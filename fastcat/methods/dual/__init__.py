"""Dual-neighbour clustering. docs/methods/dual-neighbors.md has the definitions."""

from fastcat.methods.dual.estimator import DualNeighbors

__all__ = ["DualNeighbors"]
