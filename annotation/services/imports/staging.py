"""Writing a great deal without keeping annotators waiting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Assignment, Document, Job
from annotation.selectors.expressions import in_chunks
from annotation.services.jobs import Progress

_PAUSE_PER_WRITE, _LONGEST_PAUSE = 3, 0.5  # Times the write's own length, and in seconds.
_AT_WORK = timedelta(seconds=30)
_DELETED_AT_ONCE = 20


@contextmanager
def giving_way() -> Iterator[None]:
    """Pauses after a write if anybody is annotating, so that most saves find the database free."""
    started = time.monotonic()
    yield
    took = time.monotonic() - started
    if (
        Assignment.objects.unfinished()
        .filter(last_active_at__gt=timezone.now() - _AT_WORK)
        .exists()
    ):
        time.sleep(min(_PAUSE_PER_WRITE * took, _LONGEST_PAUSE))


def staged_by(job: Job) -> QuerySet[Document]:
    return Document.with_importing.filter(stage=Document.Stage.IMPORTING, import_job=job)


@transaction.atomic
def abandon(staged: QuerySet[Document], progress: Progress) -> None:
    """Deleting is slow, so it is left to `discard_leftovers`, which holds no lock for long."""
    staged.update(import_job=None)
    progress.renew()


def discard_leftovers() -> None:
    """Deletes the unseen documents that no job is going to show."""
    staged = Document.with_importing.filter(stage=Document.Stage.IMPORTING)
    leftovers = staged.exclude(import_job__state__in=Job.PENDING)
    for some in in_chunks(list(leftovers.values_list("pk", flat=True)), _DELETED_AT_ONCE):
        with giving_way():
            leftovers.filter(pk__in=some).delete()
