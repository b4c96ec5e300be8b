"""A worker's side of a job: take the lease, run the handler, record the outcome."""

import errno
import logging
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Q
from django.utils import timezone

from annotation.core.errors import NIdentError
from annotation.models import Job
from annotation.services.jobs.progress import LEASE, LeaseLostError, Progress
from annotation.services.jobs.queue import JOB_KINDS

MAX_ATTEMPTS = 10
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_LONGEST_WAIT = timedelta(minutes=10)

logger = logging.getLogger(__name__)


def run_job(job_id: int) -> None:
    """Does nothing if the job is finished or in other hands, so a message may come twice."""
    job = _take(job_id)
    if job is None:
        return
    progress = Progress(job)
    try:
        with progress.heartbeat():
            outcome = _attempt(job, progress)
        progress.renew(**outcome)
    except LeaseLostError:
        logger.warning("%s was taken over by another worker", job)
    except (OperationalError, InterfaceError) as error:
        # The database is restarting, busy or full. The lease runs out and the sweep tries again.
        logger.warning("%s was interrupted: %s", job, error)


@transaction.atomic
def _take(job_id: int) -> Job | None:
    now = timezone.now()
    startable = Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, lease_until__lt=now)
    taken = Job.objects.filter(startable, pk=job_id).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=now + LEASE
    )
    return Job.objects.select_related("project").get(pk=job_id) if taken else None


def _attempt(job: Job, progress: Progress) -> dict[str, Any]:
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise NIdentError(
                "job_interrupted",
                f"The job was interrupted {MAX_ATTEMPTS} times. "
                "The server may be short of memory or disk space.",
            )
        return _finished(Job.State.DONE, result=JOB_KINDS[job.kind].handler(job, progress))
    except (LeaseLostError, OperationalError, InterfaceError):
        raise
    except NIdentError as error:
        failure = error
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _DISK_FULL:
            logger.warning("%s found the disk full: %s", job, error)
            return _waiting_for_room(job)
        logger.exception("%s failed", job)
        failure = NIdentError("job_crashed", f"{type(error).__name__}: {error}")
    return _finished(Job.State.FAILED, error=failure.to_json())


def _finished(state: Job.State, **outcome: Any) -> dict[str, Any]:
    return {"state": state, "finished_at": timezone.now(), **outcome}


def _waiting_for_room(job: Job) -> dict[str, Any]:
    """The sweep tries again when the lease ends: later each time, as a person has to make room."""
    wait = min(LEASE * 2 ** (job.attempts - 1), _LONGEST_WAIT)
    return {"lease_until": timezone.now() + wait, "message": "Waiting for room on the disk"}
