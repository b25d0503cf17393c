import numpy as np
import pytest

from fastcat_kernels import tree as kd

ROWS = 3000
rng = np.random.default_rng(0)
COLUMNS = {
    "normal": rng.standard_normal(ROWS),
    "constant": np.ones(ROWS),
    "adjacent floats": 1 + rng.integers(1, 3, ROWS) * np.finfo(float).eps,
    "heavy tail": rng.permutation(1.2 ** np.arange(ROWS)),
}


@pytest.mark.parametrize("nominal", [0, 2])
@pytest.mark.parametrize("shape", COLUMNS)
def test_nodes_partition_the_rows_and_bound_them_tightly(shape, nominal):
    values = COLUMNS[shape][None]
    codes = np.random.default_rng(1).integers(4, size=(nominal, ROWS), dtype=np.uint16)
    tree = kd.build(values, codes, 0.5)
    assert sorted(tree.ids) == list(range(ROWS))
    np.testing.assert_array_equal(tree.values[:, :ROWS], values[:, tree.ids])
    np.testing.assert_array_equal(tree.codes[:, :ROWS], codes[:, tree.ids])
    for node, (start, stop, left) in enumerate(zip(tree.start, tree.stop, tree.left, strict=True)):
        rows = tree.ids[start:stop]
        bounds = [
            end(table[:, rows], axis=1) for table in (values, codes) for end in (np.min, np.max)
        ]
        assert [box[node].tolist() for box in tree.boxes] == [bound.tolist() for bound in bounds]
        if left:
            assert start == tree.start[left] < tree.stop[left] == tree.start[left + 1] < stop
            assert tree.stop[left + 1] == stop
        else:
            assert stop - start <= kd.WIDTH
    cover = tree.cover(200)
    assert [*tree.start[cover], ROWS] == [0, *tree.stop[cover]]
