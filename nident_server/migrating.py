"""Migrating before the commands that a new user runs first, in whichever order."""

import fcntl

from django.conf import settings
from django.core.management import call_command
from django.db import connection


def migrate(*, only_if_new: bool = False) -> None:
    # Two commands that start together would both try to create the tables.
    with (settings.NIDENT_HOME / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (only_if_new and connection.introspection.table_names()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
