"""The best one-to-one pairing of two sides' entities, which CEAF needs."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from annotation.agreement.overlap import Overlap

_LARGEST_DENSE_TABLE = 1_000_000
# The sparse solver can loop for ever on rounding errors, so it is given whole numbers.
_SCALE = 2**32


def align(overlap: Overlap) -> tuple[int, float]:
    """The best total of shared mentions (CEAF-m), and of Dice similarities (CEAF-e)."""
    key_cells = Counter([k for k, _ in overlap.cells])
    response_cells = Counter([r for _, r in overlap.cells])
    mentions, similarity, contested = 0, 0.0, []
    for (k, r), shared in overlap.cells.items():
        dice = 2 * shared / (overlap.key.sizes[k] + overlap.response.sizes[r])
        if key_cells[k] == response_cells[r] == 1:
            mentions += shared
            similarity += dice
        else:
            contested.append((k, r, shared, dice))
    if contested:
        keys, responses, shares, dices = np.array(contested).T
        rows, columns = (np.unique(side, return_inverse=True)[1] for side in (keys, responses))
        mentions += round(_best_total(rows, columns, shares))
        similarity += _best_total(rows, columns, dices)
    return mentions, similarity


def _best_total(
    rows: NDArray[np.intp], columns: NDArray[np.intp], weights: NDArray[np.float64]
) -> float:
    height, width = int(rows.max()) + 1, int(columns.max()) + 1
    if height * width <= _LARGEST_DENSE_TABLE:
        table = np.zeros((height, width))
        table[rows, columns] = weights
        return float(table[linear_sum_assignment(table, maximize=True)].sum())
    # Each row gets a spare column, so that it may stay unpaired. No stored weight may be 0.
    spare = np.arange(height)
    values = np.concatenate([np.round(weights / weights.max() * _SCALE) + 1, np.ones(height)])
    places = np.concatenate([rows, spare]), np.concatenate([columns, width + spare])
    _, partner = min_weight_full_bipartite_matching(csr_array((values, places)), maximize=True)
    return float(weights[partner[rows] == columns].sum())
