"""The whole server as one foreground process: what `nident serve` and `nident demo` run."""

import http.client
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from nident_server.migrating import migrate
from nident_server.supervisor import Supervisor

HOST = "127.0.0.1"


def serve(
    *, port: int, on_ready: Callable[[str], None], prepare: Callable[[], None] | None = None
) -> None:
    """Migrate, call `prepare`, and run every process until a signal asks us to stop.

    `on_ready` gets the server's address once it answers. Port 0 takes any free port.
    """
    # We own the socket: a port in use fails before any work, and while the web process
    # restarts, requests wait for it and are not refused.
    with _listen(port) as listener:
        port = listener.getsockname()[1]
        migrate()
        if prepare:
            prepare()
        connections.close_all()

        # Children import from their working folder first: make it ours, not the user's.
        os.environ["NIDENT_HOME"] = str(settings.NIDENT_HOME)
        os.chdir(Path(__file__).parents[1])
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        ready = False
        with Supervisor(_commands(listener), pass_fds=[listener.fileno()]) as supervisor:
            while not stopping.wait(0.1):
                supervisor.tend()
                if not ready and (ready := _answers(port)):
                    on_ready(f"http://{HOST}:{port}")


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port), backlog=2048)
    except (OSError, OverflowError) as error:
        cause = str(error).partition(" (while")[0]
        raise CommandError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None


def _commands(listener: socket.socket) -> dict[str, list[str]]:
    python = [sys.executable, "-m"]
    gunicorn = [*python, "gunicorn", "--config=python:nident_server.gunicorn"]
    celery = [*python, "celery", "--quiet"]
    worker = [*celery, "--app=nident_server.celery", "worker", "--without-gossip"]
    worker += ["--without-mingle", "--without-heartbeat"]
    return {
        "web process": [*gunicorn, f"--bind=fd://{listener.fileno()}"],
        "quick worker": [*worker, "--queues=quick"],
        # An import or a report must give way to the annotators' saves.
        "slow worker": ["nice", *worker, "--queues=slow"],
        "scheduler": [*celery, "--app=nident_server.scheduler", "beat"],
    }


def _answers(port: int) -> bool:
    connection = http.client.HTTPConnection(HOST, port, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
