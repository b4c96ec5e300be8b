"""Keeps child processes running, and never lets one outlive its parent."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

logger = logging.getLogger(__name__)

STOP_SECONDS = 4
STEADY_SECONDS = 3
"""A child that dies sooner than this is failing to start, and is retried less and less often."""


class Child:
    """A command in a process group of its own, which also holds whatever the command forks.

    The group's leader is a shell that waits on a pipe from us. However we end, even by SIGKILL,
    the pipe closes and the shell kills the group.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self.started = time.monotonic()
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            process_group=0,
        )
        self.process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, process_group=self._guard.pid, **options
        )

    def kill(self) -> None:
        if self._guard.returncode is None:  # Once it is reaped, its id may be somebody else's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        self.process.wait()

    def stop(self, seconds: float = STOP_SECONDS) -> None:
        """Ask first, and kill what is left after that long."""
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        self.kill()


class Supervisor:
    """A context in which the named commands run. Call `tend` often to restart those that died."""

    def __init__(self, commands: Mapping[str, Sequence[str]], pass_fds: Sequence[int] = ()) -> None:
        self._commands = commands
        self._pass_fds = pass_fds
        self._children: dict[str, Child] = {}
        self._delays = dict.fromkeys(commands, 0.0)
        self._start_at = dict.fromkeys(commands, 0.0)

    def __enter__(self) -> Self:
        self.tend()
        return self

    def tend(self) -> None:
        now = time.monotonic()
        for name, child in list(self._children.items()):
            if (status := child.process.poll()) is None:
                continue
            self._children.pop(name).kill()
            steady = now - child.started > STEADY_SECONDS
            self._delays[name] = 0 if steady else min(2 * self._delays[name] + 0.25, 10)
            self._start_at[name] = now + self._delays[name]
            logger.warning("The %s stopped with status %s; starting it again.", name, status)
        for name, command in self._commands.items():
            if name not in self._children and now >= self._start_at[name]:
                # Logs go to standard error; Celery's chatter on standard output helps nobody.
                self._children[name] = Child(
                    command, pass_fds=self._pass_fds, stdout=subprocess.DEVNULL
                )

    def __exit__(self, *exception: object) -> None:
        deadline = time.monotonic() + STOP_SECONDS
        for child in self._children.values():
            child.process.terminate()
        for child in self._children.values():
            # Work that is cut short here is taken up again after the next start.
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(max(deadline - time.monotonic(), 0))
            child.kill()
