"""Union-find that threads share without locks.

``parent`` is an int32 array. A parent is never greater than its child, so no interleaving makes a
cycle, and each root ends as the least member of its set whatever the order of the unions.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from fastcat_kernels.jit import inline, kernel


@intrinsic
def _link_if_root(_typing: Any, parent: Any, member: Any, target: Any) -> Any:
    """Atomically put ``member`` under ``target``, unless another thread has linked it first."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, member, target = arguments
        address = builder.gep(context.make_array(parent)(context, builder, array).data, [member])
        return builder.extract_value(builder.cmpxchg(address, member, target, "seq_cst"), 1)

    return types.boolean(parent, types.int32, types.int32), generate


@inline
def find(parent: np.ndarray, member: int) -> Any:
    """The member's root. The path to it is split, and the member left pointing at it."""
    first = below = np.uint32(member)  # Unsigned indices spare Numba's test for negative ones.
    root = np.uint32(parent[below])
    while parent[root] != root:
        above = parent[root]
        parent[below] = parent[first] = above
        below, root = root, np.uint32(above)
    return np.int64(root)


@inline
def unite(parent: np.ndarray, first: int, second: int) -> int:
    """Join two members' sets and return the root."""
    while True:
        first, second = find(parent, first), find(parent, second)
        root = min(first, second)
        if first == second or _link_if_root(parent, max(first, second), root):
            return root


@kernel
def flatten(parent: np.ndarray) -> None:
    """Point every member at its root."""
    for member in range(len(parent)):
        parent[member] = parent[np.uint32(parent[member])]


@kernel
def number_by_first_row(sets: np.ndarray) -> np.ndarray:
    """Rename sets, whose names are below their length, 0, 1, 2... in order of appearance."""
    numbers = np.full(len(sets), -1, np.int32)
    renamed = np.empty(len(sets), np.int32)
    count = 0
    for row in range(len(sets)):
        name = np.uint32(sets[row])
        if numbers[name] < 0:
            numbers[name] = count
            count += 1
        renamed[row] = numbers[name]
    return renamed
