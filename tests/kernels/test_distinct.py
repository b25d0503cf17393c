import numpy as np

from fastcat_kernels import distinct


def test_distinct_rows_equal_a_dictionary_even_when_every_hash_collides(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.choice([0.0, 0.5, np.nan], (3, 500))
    codes = rng.integers(3, size=(2, 500), dtype=np.uint16)
    seen = {}
    expected = [seen.setdefault(str(row), at) for at, row in enumerate(np.r_[values, codes].T)]
    for mix in (distinct.mix_into, lambda keys, column: None):
        monkeypatch.setattr(distinct, "mix_into", mix)
        firsts, kinds = distinct.distinct_rows(values, codes)
        assert firsts.tolist() == list(seen.values())
        assert firsts[kinds].tolist() == expected
