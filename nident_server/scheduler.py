"""The scheduler: `celery --app=nident_server.scheduler beat`.

It only sends the names of tasks, so it has an app of its own that loads no Django app.
"""

from typing import Any

from celery import Celery
from celery.signals import after_task_publish, beat_init

from nident_server.celery import touch_health_file

app = Celery("nident", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")

after_task_publish.connect(touch_health_file)


@beat_init.connect
def run_all_at_start(sender: Any, **_: Any) -> None:
    """Jobs left over from the last run should not wait for the first tick."""
    for name in app.conf.beat_schedule:
        entry = sender.scheduler.schedule[name]
        entry.last_run_at -= entry.schedule.run_every
