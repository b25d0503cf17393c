import numpy as np
import pytest

from fastcat_kernels import coding, packing

LENGTHS = pytest.mark.parametrize("n_rows", [0, 1, 7, 513, 1030])


@LENGTHS
@pytest.mark.parametrize("odd", [-17, 111, 0.5, np.inf, 2.0**32])
def test_small_numbers_are_indexed_and_other_columns_given_up(n_rows, odd):
    matrix = np.random.default_rng(n_rows).choice([*coding.SMALL_NUMBERS, np.nan], (n_rows, 3))
    matrix[-1:, 1] = odd
    indices, fits = np.empty((3, n_rows), np.int8), np.ones(3, bool)
    for span in [(0, n_rows // 3), (n_rows // 3, n_rows)]:
        coding.index_small_numbers(matrix, *span, indices, fits)
    assert fits.tolist() == [True, n_rows == 0, True]
    for at in (0, 2):
        expected = [-1 if x != x else coding.SMALL_NUMBERS.index(int(x)) for x in matrix[:, at]]
        assert indices[at].tolist() == expected


@LENGTHS
@pytest.mark.parametrize("offset", [0, 3, 8, 13])
def test_renumbering_honours_a_validity_bitmap(n_rows, offset):
    random = np.random.default_rng(n_rows)
    bits, numbers = random.random(offset + n_rows + 9) < 0.9, np.int8([4, 0, 2])
    valid = bits[offset : offset + n_rows]
    indices = np.where(valid, random.integers(3, size=n_rows), -(10**6)).astype(np.int32)
    out = np.empty(n_rows, np.int8)
    coding.renumber(indices, np.packbits(bits, bitorder="little"), offset, numbers, out)
    assert out.tolist() == [numbers[i] if ok else -1 for i, ok in zip(indices, valid, strict=True)]


@LENGTHS
@pytest.mark.parametrize(("highest", "copies"), [(127, 1), (5, 9)])
def test_histogram(n_rows, highest, copies):
    n_rows *= copies
    indices = np.random.default_rng(n_rows).integers(-1, highest, n_rows, np.int8, endpoint=True)
    counts = np.zeros(129, np.int64)
    coding.histogram(indices, counts)
    assert counts.tolist() == [(indices == at).sum() for at in range(-1, 128)]


@LENGTHS
@pytest.mark.parametrize("cuts", [[], [-1.0, 0.0, 2.5]])
def test_binning(n_rows, cuts):
    numbers = np.random.default_rng(n_rows).choice([-2, -1, 0, 0.1, 2.5, 3, np.nan], n_rows)
    bins = np.empty(n_rows, np.int8)
    coding.bin_numbers(numbers, np.array(cuts), bins)
    assert bins.tolist() == [-1 if x != x else sum(x > cut for cut in cuts) for x in numbers]


@LENGTHS
@pytest.mark.parametrize("n_values", [3, 40])
def test_digits_are_added_to_codes(n_rows, n_values):
    random = np.random.default_rng(n_rows)
    codes = random.integers(6, size=n_rows, dtype="u1")
    indices = random.integers(-1, n_values, n_rows, "i1")
    value_of = {-1: 246, 0: 246} | {at: 6 * (n_values - at - 1) for at in range(1, n_values)}
    expected = [code + value_of[index] for code, index in zip(codes, indices, strict=True)]
    packing.add_digits(codes, indices, np.uint8(list(value_of.values())))
    assert codes.tolist() == expected
