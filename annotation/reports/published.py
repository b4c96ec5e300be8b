"""The figures of Recasens, Martí and Orasan (2012), to set beside a project's own."""

from collections.abc import Mapping
from typing import NamedTuple


class Published(NamedTuple):
    name: str
    size: Mapping[str, int]  # Table 1, counted before the five annotated.
    links_by_votes: Mapping[int, int]  # Table 4.
    degrees: Mapping[int, int]  # Table 5.


PUBLISHED = (
    Published(
        "NP4E (English)",
        {"tokens": 49_279, "documents": 94, "relations": 6_285},
        {5: 12_102, 4: 4_411, 3: 2_595, 2: 2_665, 1: 4_213},
        {3: 6_686, 2: 823, 1: 72},
    ),
    Published(
        "AnCora-CA (Catalan)",
        {"tokens": 51_622, "documents": 176, "relations": 5_510},
        {5: 9_287, 4: 3_314, 3: 1_989, 2: 2_081, 1: 6_131},
        {3: 5_160, 2: 909, 1: 92},
    ),
)
