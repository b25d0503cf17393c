"""Centres as kmodes gives them: one row per cluster, in the input's columns and labels."""

import numpy as np
from numpy import ndarray as Array

from fastcat.methods.centred import Centred


class WithCentroids(Centred):
    @property
    def cluster_centroids_(self) -> Array:
        """A column that forms no segment shows its commonest answer; one left out shows None."""
        self._check_fitted()
        features, costs = self._features, self._costs[0, self._order]
        centres: dict[str, list] = {}
        for column, counts in self._profiles.by_column():
            if column.levels:
                centres[column.name] = [
                    column.levels[at] for at in counts[:, : len(column.levels)].argmax(1)
                ]
        modes = features.argmax(costs.centres) - features.starts[:-1]
        for column, levels in zip(features.columns, modes.T, strict=True):
            centres[column.name] = [column.levels[at] for at in levels]
        for column, means in zip(features.numbers, costs.means.T, strict=True):
            centres[column.name] = means.tolist()
        out = np.full((len(self._order), len(self.schema_)), None, object)
        for at, (name, column) in enumerate(self.schema_.items()):
            if column.kind == "multiple":
                ticks = np.array([centres[item.name] for item in column.items()]).T == "Ticked"
                centres[name] = [
                    column.separator.join(np.array(column.levels)[row]) for row in ticks
                ]
            out[:, at] = centres.get(name)
        kinds = set(map(type, out.ravel()))
        return np.array(out.tolist()) if kinds <= {int, float} or kinds == {bool} else out
