"""What the pages that show stored reports have in common."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from annotation.admin.figures import FigurePage
from annotation.agreement import MEASURES
from annotation.models import Member
from annotation.reports.table import COEFFICIENT, SCORE, Cell, Column, Table
from annotation.selectors.reports import refresh_job, stored_report
from annotation.services.reports import refresh_reports

# A column for each of `Comparison.figures`.
FIGURE_COLUMNS = {
    "masi": Column("MASI", COEFFICIENT, "Alpha"),
    "passonneau": Column("Passonneau", COEFFICIENT, "Alpha"),
    "conll_f1": Column("CoNLL", SCORE, "F1"),
} | {name: Column(label, SCORE, "F1") for name, label in MEASURES.items()}


class ReportPage(FigurePage):
    """Its template extends admin/project/reports.html, which says how fresh the figures are."""

    def report(self, name: str) -> dict[str, Any]:
        if name not in self._reports:
            self._reports[name] = stored_report(self.project, name)
        return self._reports[name]

    @cached_property
    def _reports(self) -> dict[str, dict[str, Any]]:
        return {}

    @cached_property
    def members(self) -> dict[str, Member]:
        """By the pseudonyms that reports use."""
        return {member.pseudonym: member for member in self.project.members.select_related("user")}

    def annotator_cell(self, pseudonym: str) -> Cell:
        member = self.members[pseudonym]
        return Cell(str(member), self.url("annotator", member.pk))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            corpus=self.report("corpus"),
            job=refresh_job(self.project),
            as_of=self.project.reports.values_list("as_of", flat=True).first(),
            **kwargs,
        )

    def do_refresh(self) -> None:
        refresh_reports(project=self.project, actor=self.user)


def scores_table(summaries: Mapping[str, Mapping[str, Any]]) -> Table:
    """Recall, precision and F1 by measure, side by side for each named `Scores.summary`."""
    parts = {"recall": "Recall", "precision": "Precision", "f1": "F1"}
    columns = [Column(label, SCORE, name) for name in summaries for label in parts.values()]
    conll = [value for each in summaries.values() for value in ("", "", each["conll_f1"])]
    rows = [
        [label, *(each[measure][part] for each in summaries.values() for part in parts)]
        for measure, label in MEASURES.items()
    ]
    return Table([Column("Measure"), *columns], [["CoNLL", *conll], *rows])
