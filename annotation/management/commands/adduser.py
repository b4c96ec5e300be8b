import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError

from annotation.models import User
from annotation.services.history import log_event
from nident_server.migrating import migrate


class Command(BaseCommand):
    help = "Make an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--manager", action="store_true", help="let them create projects")
        parser.add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )

    def handle(self, *, name: str, manager: bool, password_stdin: bool, **options: Any) -> None:
        migrate(only_if_new=True)
        user = User(username=name, is_manager=manager)
        try:
            user.full_clean(exclude=["password"])
        except ValidationError as error:
            raise CommandError(f"{name}: {' '.join(error.messages)}") from error
        user.set_password(self.read_password(from_stdin=password_stdin))
        user.save()
        log_event("created an account", actor=None, project=None, person=user)
        self.stderr.write(f"Made the account {user.username}.", self.style.SUCCESS)

    def read_password(self, *, from_stdin: bool) -> str | None:
        if from_stdin:
            password = sys.stdin.readline().rstrip("\r\n")
        elif sys.stdin.isatty():
            password = getpass()
            if password != getpass("Password (again): "):
                raise CommandError("The two passwords differ.")
        else:
            self.stderr.write("No password is set, so this account can only use API tokens.")
            return None
        if not password:
            raise CommandError("The password is empty.")
        return password
