"""fastcat's time, memory and quality from commit to commit. See docs/benchmarking.md."""

import sys
from pathlib import Path

# For the package "benchmarks". It goes last, so that fastcat is the commit that asv installed.
sys.path.append(str(Path(__file__).resolve().parents[1]))
