"""Where a project stands: its progress and pace, and what is waiting for a manager."""

from dataclasses import asdict, dataclass
from datetime import date, datetime, time, timedelta
from math import ceil
from typing import Any

from django.db.models import Case, Count, F, Min, Q, QuerySet, Sum, When
from django.utils import timezone

from annotation.models import Assignment, Job, Project, Remark, Role
from annotation.selectors.places import failed_tests, unfillable_documents
from annotation.selectors.remarks import open_remarks

CHARTED_DAYS = 28
PACE_DAYS = 14
STALLED_DAYS = 3

_LONGEST_FORECAST_DAYS = 3650


@dataclass(frozen=True, slots=True)
class Standing:
    documents: int
    merged: int
    one_short: int
    places: int
    submitted: int
    annotators: int
    hours: float
    submissions_by_day: dict[date, int]
    working_days: int  # Since the first place was taken, today included.

    @property
    def pace(self) -> float:
        """Submissions a day, lately."""
        days = min(PACE_DAYS, self.working_days)
        return sum(list(self.submissions_by_day.values())[-days:]) / days

    @property
    def expected_finish(self) -> date | None:
        """None when all is done, or when the pace would never get there."""
        left = self.places - self.submitted
        if not 0 < left <= self.pace * _LONGEST_FORECAST_DAYS:
            return None
        return max(self.submissions_by_day) + timedelta(days=ceil(left / self.pace))

    def to_json(self) -> dict[str, Any]:
        by_day = {day.isoformat(): count for day, count in self.submissions_by_day.items()}
        finish = self.expected_finish and self.expected_finish.isoformat()
        derived = {"submissions_by_day": by_day, "pace": self.pace, "expected_finish": finish}
        return asdict(self) | derived


def standing(project: Project) -> Standing:
    today = timezone.localdate()
    documents = project.documents.in_corpus().aggregate(
        documents=Count("pk"),
        merged=Count("merge"),
        one_short=Count("pk", filter=Q(submitted=F("places") - 1)),
        places=Sum("places", default=0),
        submitted=Sum("submitted", default=0),
    )
    assignments = Assignment.objects.filter(member__project=project)
    work = assignments.aggregate(seconds=Sum("active_seconds", default=0), began=Min("created_at"))
    days = [today - timedelta(days=back) for back in reversed(range(CHARTED_DAYS))]
    midnights = [timezone.make_aware(datetime.combine(day, time.min)) for day in days]
    # SQLite would call back into Python for every row to truncate its date.
    day_number = Case(
        *(When(last_active_at__gte=midnights[n], then=n) for n in reversed(range(CHARTED_DAYS)))
    )
    votes = assignments.filter(
        is_vote=True, state=Assignment.State.SUBMITTED, last_active_at__gte=midnights[0]
    )
    by_day = dict(votes.annotate(day=day_number).values_list("day").annotate(Count("pk")))
    return Standing(
        **documents,
        annotators=project.members.filter(role=Role.ANNOTATOR, is_active=True).count(),
        hours=work["seconds"] / 3600,
        submissions_by_day={day: by_day.get(number, 0) for number, day in enumerate(days)},
        working_days=max(1, (today - timezone.localdate(work["began"])).days + 1),
    )


def stalled_places(project: Project) -> QuerySet[Assignment]:
    """Unfinished places that hold a document up, the longest idle first."""
    return (
        Assignment.objects.unfinished()
        .filter(
            member__project=project,
            is_vote=True,
            last_active_at__lt=timezone.now() - timedelta(days=STALLED_DAYS),
        )
        .select_related("document", "member__user")
        .order_by("last_active_at")
    )


def waiting_counts(project: Project) -> dict[str, int]:
    """How many things of each kind need a manager."""
    assignments = Assignment.objects.filter(member__project=project)
    remarks = open_remarks(project).aggregate(
        wrong_markables=Count("pk", filter=Q(kind=Remark.Kind.WRONG)),
        notes=Count("pk", filter=Q(kind=Remark.Kind.NOTE)),
    )
    # A refused file was reported to whoever sent it, and nothing more can be done about it.
    failed = project.jobs.filter(state=Job.State.FAILED).exclude(error__details__has_key="problems")
    return {
        "failed_jobs": failed.count(),
        "unfillable": unfillable_documents(project).count(),
        "stalled": stalled_places(project).values("document").distinct().order_by().count(),
        "reopen_requests": assignments.exclude(reopen_reason="").count(),
        "failed_tests": failed_tests().filter(assignment__member__project=project).count(),
        **remarks,
    }
