"""Merges with their inputs, and with the managers' decisions laid over them."""

from collections.abc import Sequence

from django.db.models import QuerySet

from annotation.core.layer import Layer
from annotation.merge.adjudication import adjudicate
from annotation.models import Decision, Document, Merge, Submission


def submissions_of(merge: Merge) -> QuerySet[Submission]:
    """In the order of the merge's weights."""
    return merge.submissions.select_related("assignment__member__user").order_by("pk")


def standing_decisions(document: Document) -> list[Decision]:
    """Oldest first. It filters in Python, so that a prefetch of `decisions` serves it."""
    return [decision for decision in document.decisions.all() if decision.withdrawn_at is None]


def applicable(decisions: Sequence[Decision], merge: Merge) -> list[Decision]:
    """A correction of the markables may have taken a decision's mentions away."""
    text, mentions = merge.version.text, merge.layer.entity_of
    return [
        decision
        for decision in decisions
        if all(
            mention in mentions and text.quote(mention) == quote
            for mention, quote in zip(decision.ruling.mentions, decision.quotes, strict=True)
        )
    ]


def adjudicated_layer(merge: Merge, decisions: Sequence[Decision]) -> Layer:
    rulings = [decision.ruling for decision in applicable(decisions, merge)] if decisions else []
    if not rulings:
        return merge.layer
    layers = [submission.layer for submission in submissions_of(merge)]
    return adjudicate(merge.layer, rulings, layers, merge.settings)
