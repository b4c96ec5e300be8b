from typing import Any

from django.core.management import BaseCommand, CommandParser

from nident_server.server import serve


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler on 127.0.0.1."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        serve(port=port, prepare=self.prepare, on_ready=self.announce)

    def prepare(self) -> None:
        """Runs on the migrated database, before any other process starts."""

    def announce(self, url: str) -> None:
        self.stdout.write(f"NIdent is running at {url}/ (Ctrl-C stops it)")
        self.stdout.flush()
