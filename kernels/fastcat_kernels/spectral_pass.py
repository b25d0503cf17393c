"""The steps that follow ``row_costs`` when its table holds vectors rather than costs.

``values[row - start, vector]`` is the sum over a row's answers. The row's anchor adds its own
``offsets[anchor, vector]``.
"""

import math

import numpy as np
from numpy import ndarray as Array

from fastcat_kernels import simd
from fastcat_kernels.jit import bare_kernel
from fastcat_kernels.packing import LANES, Layout, fold


@bare_kernel
def weigh_by_anchor(
    anchors: Array, masses: Array, offsets: Array, values: Array, sums: Array
) -> None:
    """Complete the values, multiply them by their rows' masses, and add them to ``sums[anchor]``.

    The number of vectors is a multiple of the lanes, here and in ``sum_by_level``.
    """
    width = values.shape[1]
    for row in range(len(values)):
        for lane in range(0, width, len(LANES)):
            here, there = row * width + lane, anchors[row] * width + lane
            value = (simd.load(values, here, LANES) + simd.load(offsets, there, LANES)) * masses[
                row
            ]
            simd.store(values, here, value)
            simd.add_to(sums, there, value)


@bare_kernel
def sum_by_level(
    codes: Array, layout: Layout, start: int, values: Array, table: Array, sums: Array
) -> None:
    """Add each row's values to ``sums[vector, level]`` at its answers. ``table`` is scratch."""
    width = values.shape[1]
    for group in range(len(codes)):
        for entry in range((layout.first_code[group + 1] - layout.first_code[group]) * width):
            table[entry] = 0.0
        for lane in range(0, width, len(LANES)):
            for row in range(len(values)):
                at = codes[group, np.uintp(start + row)] * width + lane
                value = simd.load(values, row * width + lane, LANES)
                simd.add_to(table, at, value)
        fold(layout, group, table, width, sums)


@bare_kernel
def directions(anchors: Array, offsets: Array, values: Array, out: Array) -> None:
    """Complete the values and set ``out[vector, row]`` to them at length 1, or to 0."""
    for row in range(len(values)):
        anchor, squared = np.uintp(anchors[row]), 0.0
        for vector in range(values.shape[1]):
            values[row, vector] += offsets[anchor, vector]
            squared += values[row, vector] * values[row, vector]
        scale = 1 / math.sqrt(squared) if squared > 0 else 0.0
        for vector in range(values.shape[1]):
            out[vector, row] = values[row, vector] * scale
