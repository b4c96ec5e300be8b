"""The measures as tables, for the dashboard and the command line alike."""

from collections.abc import Mapping
from typing import Any

from annotation.agreement import MEASURES
from annotation.reports.table import COEFFICIENT, SCORE, Cell, Column, Table

# A column for each of `Comparison.figures`.
FIGURE_COLUMNS = {
    "masi": Column("MASI", COEFFICIENT, "Alpha"),
    "passonneau": Column("Passonneau", COEFFICIENT, "Alpha"),
    "conll_f1": Column("CoNLL", SCORE, "F1"),
} | {name: Column(label, SCORE, "F1") for name, label in MEASURES.items()}
MAIN_COLUMNS = {name: FIGURE_COLUMNS[name] for name in ("masi", "conll_f1", "muc", "links")}


def estimates_table(estimates: Mapping[str, Mapping[str, float | None]]) -> Table:
    """Each of `Comparison.figures` with its interval."""
    rows = []
    for name, column in FIGURE_COLUMNS.items():
        value, low, high = (estimates[name][part] for part in ("value", "low", "high"))
        values = value, *(("", "") if low is None else (low, high))
        rows.append([column.full_label, *(Cell(each, style=column.style) for each in values)])
    interval = [Column(end, SCORE, "95% interval") for end in ("from", "to")]
    return Table([Column("Measure"), Column("Value", SCORE), *interval], rows)


def scores_table(summaries: Mapping[str, Mapping[str, Any]]) -> Table:
    """Recall, precision and F1 by measure, side by side for each named summary of scores."""
    parts = {"recall": "Recall", "precision": "Precision", "f1": "F1"}
    columns = [Column(label, SCORE, name) for name in summaries for label in parts.values()]
    conll = [value for each in summaries.values() for value in ("", "", each["conll_f1"])]
    rows = [
        [label, *(each[measure][part] for each in summaries.values() for part in parts)]
        for measure, label in (MEASURES | {"sure_possible": "Sure and possible"}).items()
        if all(measure in each for each in summaries.values())
    ]
    return Table([Column("Measure"), *columns], [["CoNLL", *conll], *rows])
