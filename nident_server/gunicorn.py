"""Gunicorn's options: `gunicorn --config python:nident_server.gunicorn`."""

import gc
import sys
from typing import Any

from celery import current_app
from django.conf import settings
from django.template.loader import get_template
from django.urls import get_resolver

import nident_server.wsgi  # noqa: F401  It has to be the first to read the settings.

wsgi_app = "nident_server.wsgi"
worker_class = "gthread"
workers = settings.NIDENT_WEB_WORKERS
threads = settings.NIDENT_WEB_THREADS
preload_app = True
keepalive = 75  # Longer than a proxy's usual 60 s, so that the proxy closes first.
graceful_timeout = 2  # Idle browser connections make it wait the whole time.
loglevel = "warning"
control_socket_disable = True


def when_ready(server: Any) -> None:
    """Import the whole site once, so that a worker is ready as soon as it is forked."""
    get_resolver().reverse_dict  # noqa: B018
    for name in ("annotation/editor.html", "admin/project/base.html"):
        get_template(name)
    current_app.amqp  # noqa: B018
    current_app.connection_for_write().release()  # It never connects, but imports its client.
    # A save gives up the GIL at each query, and a download would keep it for 5 ms each time.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # Collections then skip all that, and workers keep sharing its memory.
