import psutil

from nident_server import supervisor
from nident_server.supervisor import Supervisor
from tests.support.processes import wait_for
from tests.support.server import is_alive


def forking(record, then):
    """A command that forks, and records the fork's id."""
    return ["sh", "-c", f'sleep 60 & echo $! >> "$0"; {then}', str(record)]


def forks(record):
    return [int(pid) for pid in record.read_text().split()] if record.exists() else []


def is_gone(pid):
    try:
        return not is_alive(psutil.Process(pid))
    except psutil.NoSuchProcess:
        return True


def test_a_child_that_dies_is_started_again_without_its_orphans(tmp_path):
    record = tmp_path / "forks"
    with Supervisor({"child": forking(record, "exit 1")}) as parent:
        wait_for(lambda: parent.tend() or len(forks(record)) >= 2, "a second start")
        wait_for(lambda: is_gone(forks(record)[0]), "the first orphan to go", seconds=20)


def test_a_child_that_ignores_the_request_to_stop_is_killed(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "STOP_SECONDS", 0.2)
    record = tmp_path / "forks"
    command = forking(record, "wait")
    command[2] = f"trap '' TERM; {command[2]}"
    with Supervisor({"child": command}):
        [fork] = wait_for(lambda: forks(record), "the child to start")
    wait_for(lambda: is_gone(fork), "the fork to go", seconds=20)
