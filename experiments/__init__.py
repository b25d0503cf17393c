"""The papers' experiments, and ours on the quality of segments. They fill docs/experiments.md."""
