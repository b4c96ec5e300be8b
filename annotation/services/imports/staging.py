"""Writing a great deal without keeping annotators waiting."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.models import Document, Job
from annotation.selectors.expressions import in_chunks
from annotation.services.jobs import Progress

_LONGEST_PAUSE = 0.2  # Seconds. A waiting SQLite writer tries again at least every 0.1 s.
_DELETED_AT_ONCE = 20


@contextmanager
def giving_way() -> Iterator[None]:
    """Pauses after a write for as long as the write took.

    SQLite has one writer and no queue: whoever waits sleeps, and then tries again. Their sleep is
    never longer than their wait so far, so they always wake at least once during such a pause.
    """
    started = time.monotonic()
    yield
    if connection.vendor == "sqlite":
        time.sleep(min(time.monotonic() - started, _LONGEST_PAUSE))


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
