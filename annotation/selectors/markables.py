"""Which documents wait for a markable review, and who is reviewing what."""

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Document, Member

REVIEW = "markables"  # The kind of assignment.


def open_reviews() -> QuerySet[Assignment]:
    return Assignment.objects.unfinished().filter(kind=REVIEW)


def next_review(member: Member) -> Document | None:
    declined = Assignment.objects.filter(
        document=OuterRef("pk"),
        member=member,
        kind=REVIEW,
        release_cause__in=(Assignment.Cause.SKIPPED, Assignment.Cause.MANAGER),
    )
    return (
        member.project.documents.filter(stage=Document.Stage.REVIEW, is_withdrawn=False)
        .filter(~Exists(declined), ~Exists(open_reviews().filter(document=OuterRef("pk"))))
        .order_by("pk")
        .first()
    )
