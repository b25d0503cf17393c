import numpy as np
import pytest
from numpy.testing import assert_allclose

from fastcat_kernels.thin_product import thin_product


@pytest.mark.parametrize("size", [1, 7, 601])
@pytest.mark.parametrize("n_vectors", [1, 16, 35])
def test_equals_numpy(size, n_vectors):
    random = np.random.default_rng(0)
    matrix, vectors = random.random((size, size), np.float32), random.random((n_vectors, size))
    assert_allclose(thin_product(matrix, vectors), vectors @ matrix.T, rtol=1e-5)
