"""Two annotators side by side: what each has that the other lacks."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from annotation.admin.page import project_page
from annotation.admin.pages.explorer import ExplorerPage
from annotation.core.mention import Mention
from annotation.core.text import Text
from annotation.models import Member, Submission
from annotation.reports.groupings import Surplus, surplus
from annotation.selectors.cases import mention_key


class PairForm(forms.Form):
    def __init__(self, data: Any, *, annotators: QuerySet[Member]) -> None:
        super().__init__(data, label_suffix="")
        for name in ("first", "second"):
            self.fields[name] = forms.ModelChoiceField(annotators, empty_label=None)


@project_page
class Compare(ExplorerPage):
    name = "compare"
    route = "explorer/compare/"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        votes = Submission.objects.votes().filter(
            assignment__document__in=self.project.documents.merged()
        )
        annotators = self.project.members.filter(pk__in=votes.values("assignment__member"))
        # Opens on two people who share a document.
        sample = self.project.documents.merged().order_by("pk").values("pk")[:1]
        pair = votes.filter(assignment__document__in=sample).values_list("assignment__member")
        chosen = {name: pk for name, (pk,) in zip(("first", "second"), pair, strict=False)}
        form = PairForm(
            chosen | self.request.GET.dict(), annotators=annotators.select_related("user")
        )
        if not form.is_valid():
            return super().get_context_data(form=form, **kwargs)

        firsts, seconds = (
            votes.filter(assignment__member=form.cleaned_data[name]) for name in form.fields
        )
        shared = firsts.filter(assignment__document__in=seconds.values("assignment__document"))
        page = self.paginate(
            shared.order_by("assignment__document").values_list("pk", flat=True), 5
        )
        ours = firsts.filter(pk__in=list(page)).select_related("version", "assignment__document")
        theirs = {
            submission.assignment.document_id: submission.layer
            for submission in seconds.filter(
                assignment__document__in=[submission.assignment.document_id for submission in ours]
            ).select_related("assignment")
        }
        rows = []
        for submission in ours.order_by("assignment__document"):
            document, text = submission.assignment.document, submission.version.text
            layers = submission.layer, theirs[document.pk]
            sides = [_quoted(text, surplus(*order)) for order in (layers, layers[::-1])]
            rows.append((document, list(zip(form.cleaned_data.values(), sides, strict=True))))
        return super().get_context_data(form=form, page=page, rows=rows, **kwargs)


def _quoted(text: Text, found: Surplus) -> dict[str, Any]:
    def quote(mention: Mention) -> dict[str, str]:
        return {"words": text.quote(mention), "key": mention_key(mention)}

    return {
        "chains": [[(quote(each), shared) for each, shared in chain] for chain in found.chains],
        "mentions": list(map(quote, found.mentions)),
    }
