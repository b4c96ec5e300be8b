"""The Celery app. Its options are in settings/jobs.py."""

import os
import warnings
from pathlib import Path
from typing import Any

from celery import Celery
from celery.signals import heartbeat_sent

# Django's system checks would make every worker import the whole web site.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# Its warning about root guards against pickled messages, and we accept only JSON.
warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

app = Celery("nident")
app.config_from_object("django.conf:settings", namespace="CELERY")
# `celery.current_app` is per thread, and requests are served by threads.
app.set_default()
app.autodiscover_tasks(["annotation"])


@heartbeat_sent.connect
def touch_health_file(**_: Any) -> None:
    """A container's health check reads this file's age, which is cheaper than asking Celery."""
    if path := os.environ.get("NIDENT_HEALTH_FILE"):
        Path(path).touch()
