"""Runs functions in a process that is set up on a live server's database."""

import os
import pickle
import subprocess
import sys
import threading
import traceback

import cloudpickle

from tests.support.processes import ROOT


class Orm:
    def __init__(self, env):
        self._lock = threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=ROOT,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def call(self, function, /, *args, **kwargs):
        with self._lock:
            pickle.dump(cloudpickle.dumps((function, args, kwargs)), self._process.stdin)
            self._process.stdin.flush()
            failure, result = pickle.loads(pickle.load(self._process.stdout))
        if failure:
            raise RuntimeError(f"{function} failed on the server's database:\n{failure}")
        return result

    def close(self):
        self._process.kill()
        self._process.communicate()


def _answer_calls():
    # Whatever the functions print must not get among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    import django
    from django.db import connection

    import nident_server  # noqa: F401

    django.setup()
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        try:
            function, args, kwargs = pickle.loads(request)
            answer = cloudpickle.dumps((None, function(*args, **kwargs)))
        except Exception:
            answer = pickle.dumps((traceback.format_exc(), None))
        connection.close()  # The database may restart before the next call.
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _answer_calls()
