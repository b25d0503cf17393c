"""Sums over pairs of one column's levels, in its tables with every column side by side."""

from numpy import ndarray as Array

from fastcat_kernels.jit import bare_kernel


@bare_kernel
def net_concordance(counts: Array, starts: Array, own: int, is_signed: Array, out: Array) -> None:
    """Per table but the column's own, the sum of its 2 x 2 determinants: signed, or absolute."""
    for column in range(len(out)):
        signed = absolute = 0.0
        for b in range(len(counts) if column != own else 0):
            for a in range(b):
                for g in range(starts[column], starts[column + 1]):
                    if counts[a, g] or counts[b, g]:
                        for u in range(g + 1, starts[column + 1]):
                            minor = counts[a, g] * counts[b, u] - counts[a, u] * counts[b, g]
                            signed += minor
                            absolute += abs(minor)
        out[column] = abs(signed) if is_signed[column] else absolute


@bare_kernel
def coupled_overlap(shares: Array, starts: Array, out: Array) -> None:
    """Add ``high / (2 high - low)`` of every table to ``out[a, b]``, for ``a < b``.

    These sum the greater and the lesser share over the levels that both rows have.
    """
    for b in range(len(shares)):
        for a in range(b):
            for column in range(len(starts) - 1):
                high = low = 0.0
                for level in range(starts[column], starts[column + 1]):
                    if shares[a, level] > 0 and shares[b, level] > 0:
                        high += max(shares[a, level], shares[b, level])
                        low += min(shares[a, level], shares[b, level])
                if high:
                    out[a, b] += high / (2 * high - low)
