"""Components of an explicit graph. SciPy's searches cost O(rows) for each component they start."""

import numpy as np

from fastcat_kernels.jit import kernel


@kernel
def label_reachable(starts: np.ndarray, neighbors: np.ndarray, depth_first: bool) -> np.ndarray:
    """Number the components of a symmetric CSR graph by first row, with a stack or a queue."""
    labels = np.full(len(starts) - 1, -1, np.int32)
    waiting = np.empty(len(labels), np.int32)
    count = 0
    for seed in range(len(labels)):
        if labels[seed] >= 0:
            continue
        labels[seed], waiting[0], head, tail = count, seed, 0, 1
        while head < tail:
            if depth_first:
                row, tail = waiting[tail - 1], tail - 1
            else:
                row, head = waiting[head], head + 1
            for edge in range(starts[row], starts[row + 1]):
                if labels[neighbors[edge]] < 0:
                    labels[neighbors[edge]], waiting[tail] = count, neighbors[edge]
                    tail += 1
        count += 1
    return labels
