"""Runs searches in short calls, and refuses one as soon as it is seen to be too long."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fastcat.errors import InputError
from fastcat_kernels import threads

_CALL = 2e6  # The work of one kernel call: some hundredths of a second, so Ctrl-C is heard.
_TRIAL = 1 / 64  # The share of the limit that is spent before a forecast is believed.


@dataclass
class Budget:
    limit: float
    report: Callable[[float], None] = lambda share: None
    spent: float = 0.0

    def run(
        self,
        search: Callable[[np.ndarray], float],
        tasks: np.ndarray,
        stage: int = 0,
        stages: int = 1,
        repeats: int = 0,
    ) -> None:
        """Call ``search``, which returns its work, on batches of tasks, on all cores.

        Tasks run in random order, so those done forecast the rest, and the ``repeats`` like runs
        that are to follow. ``stage`` of ``stages`` places this run in the progress reported.
        """
        tasks = tasks[np.random.default_rng(0).permutation(len(tasks))]
        done, batch, work = 0, 1, 0.0
        while done < len(tasks):
            round_ = tasks[done : done + 4 * threads.available() * batch]
            calls = min(len(round_), 4 * threads.available())
            latest = sum(threads.run(search, np.array_split(round_, calls)))
            done, work, self.spent = done + len(round_), work + latest, self.spent + latest
            forecast = self.spent + work / done * (len(tasks) * (1 + repeats) - done)
            if forecast > self.limit and self.spent > _TRIAL * self.limit:
                raise InputError(
                    f"Finding neighbours would take about {forecast:.1e} units of work, and "
                    f"max_work is {self.limit:.1e}: with these columns and thresholds nearly every "
                    "pair of rows must be compared. Use fewer columns or rows, lower eps or "
                    "max_mismatches, or raise max_work."
                )
            batch = int(np.clip(_CALL * done / max(work, 1), 1, 8 * batch))
            self.report((stage + done / len(tasks)) / stages)
