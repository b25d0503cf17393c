"""fastcat timed beside its peers. See docs/benchmarking.md."""
