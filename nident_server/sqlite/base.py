"""SQLite has one writer at a time. Two changes let a classroom share it.

Writers wait in a queue. Left to SQLite, each sleeps for longer and longer between tries, so
newcomers keep overtaking whoever has waited most.

A commit is flushed to the disk after the write lock is given up, and not before. The caller still
waits for the flush, so what it then acknowledges outlives a power cut, but other writers do not.
"""

import fcntl
import os
import sqlite3
import time
from typing import Any

from django.db.backends.sqlite3 import base

_POLL_SECONDS = 0.0005
_flush = getattr(os, "fdatasync", os.fsync)


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None

    def _start_transaction_under_autocommit(self) -> None:
        if self.is_in_memory_db() or self.transaction_mode != "IMMEDIATE":
            self.cursor().execute("BEGIN")
            return
        timeout = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + timeout
        with self.wrap_database_errors, self._open("queue", os.O_CREAT) as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)  # Only the head of the queue asks SQLite.
            self.connection.execute("PRAGMA busy_timeout = 0")
            self.connection.execute("PRAGMA synchronous = NORMAL")  # `_commit` does the flushing.
            try:
                self._begin_by(deadline)
            except sqlite3.Error:
                self._flush_each_write()
                raise
            finally:
                self.connection.execute(f"PRAGMA busy_timeout = {int(timeout * 1000)}")

    def _begin_by(self, deadline: float) -> None:
        while True:
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if "BUSY" not in error.sqlite_errorname or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        if self.connection is not None and not self.is_in_memory_db():
            with self.wrap_database_errors:
                self._flush_each_write()
                try:
                    with self._open("wal") as log:
                        _flush(log)
                except OSError as error:
                    raise sqlite3.OperationalError(f"Cannot flush the commit: {error}") from error

    def _rollback(self) -> None:
        super()._rollback()  # type: ignore[misc]
        if self.connection is not None:
            self._flush_each_write()

    def _flush_each_write(self) -> None:
        """Outside a transaction, SQLite flushes by itself."""
        self.connection.execute("PRAGMA synchronous = FULL")

    def _open(self, suffix: str, flags: int = 0) -> Any:
        """Never the database or its -shm file: closing those would drop SQLite's own locks."""
        path = f"{self.settings_dict['NAME']}-{suffix}"
        return os.fdopen(os.open(path, os.O_RDWR | flags, 0o600), "rb", buffering=0)
