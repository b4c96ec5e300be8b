"""Simulated annotators who keep working through anything, as the editor does, and keep receipts."""

import random
import threading
import time
import uuid
from collections import Counter
from itertools import count
from typing import NamedTuple

import requests

from tests.support import synthetic
from tests.support.processes import wait_for
from tests.support.scenarios import chains, load_scenarios

_PATIENCE_SECONDS, _REST_SECONDS = 120, 1


class Save(NamedTuple):
    assignment: int
    batch: str
    revision: int
    edits: list


class Submitted(NamedTuple):
    slug: str
    username: str
    assignment: dict
    edits: list


class Simulation:
    """As a context, its people work. `saves` and `submitted` hold what the server acknowledged."""

    def __init__(self, server, *, seed, annotators=6, pause=0.15):
        self.server, self.seed, self.pause = server, seed, pause
        self.manager = server.manager()
        self.saves, self.submitted, self.failures = [], [], []
        self.retries = Counter()
        self.imports = {}  # Each acknowledged job, with the documents that it brings.
        self._stopping = threading.Event()
        self._numbers = count()
        self._edits, self._projects = {}, {}
        team = server.users(annotators)
        for scenario in load_scenarios():
            slug, others = scenario.set_up(server, self.manager, team)
            self._edits |= {(slug, kind): scenario.edits for kind in scenario.KINDS}
            members = self.manager.api("GET", f"projects/{slug}/members/")["results"]
            for person in [*team, *others]:
                if any(member["username"] == person.username for member in members):
                    self._projects.setdefault(person, []).append(slug)
        self._threads = [
            threading.Thread(target=self._work, args=[number, person], daemon=True)
            for number, person in enumerate(self._projects)
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, failure, *details):
        self._stopping.set()
        for thread in self._threads:
            thread.join(0 if failure else None)

    def wait_for_saves(self, more):
        target = len(self.saves) + more
        wait_for(lambda: self.failures or len(self.saves) >= target, "annotators to go on saving")
        assert not self.failures, f"{self.failures}\n{self.server.log[-8000:]}"

    def wait_for_every_kind(self):
        """Until each kind has been submitted, and the main project has a merge."""

        def has_met_all():
            met = {(each.slug, each.assignment["kind"]) for each in self.submitted}
            return met >= self._edits.keys() and self.manager.corpus("chains")

        wait_for(lambda: self.failures or has_met_all(), "every kind of assignment to be done")

    def add_documents(self, number, slug="chains"):
        """The id of the job that imports them."""
        documents = synthetic.documents(number, prefix=f"import-{next(self._numbers)}")
        job = self.manager.start_import(slug, documents)
        self.imports[job] = [document["doc_key"] for document in documents]
        return job

    def post(self, person, path, body=None):
        """Sends the very same request until it is answered."""

        def attempt():
            try:
                response = person.post(path, json=body)
            except requests.RequestException:
                self.retries["no answer"] += 1
                return None
            if response.status_code == 503:
                self.retries["storage unavailable"] += 1
                return None
            assert response.ok, f"{path}: {response.status_code} {response.text[:500]}"
            return [response.json() if response.content else None]

        return wait_for(attempt, f"an answer from {path}", seconds=_PATIENCE_SECONDS)[0]

    def _work(self, number, person):
        chance = random.Random(f"{self.seed}-{number}")
        try:
            empty_at = {}
            while not self._stopping.wait(self.pause):
                for slug in self._projects[person]:
                    # Asking in vain without a break would take the whole machine.
                    rest = _REST_SECONDS if slug == "chains" else 4 * _REST_SECONDS
                    if slug in empty_at and time.monotonic() < empty_at[slug] + rest:
                        continue
                    if assignment := self.post(person, f"projects/{slug}/claim/"):
                        self._finish(person, slug, assignment, chance)
                    else:
                        empty_at[slug] = time.monotonic()
        except Exception as error:
            self.failures.append(repr(error))

    def _finish(self, person, slug, assignment, chance):
        path, revision = f"assignments/{assignment['id']}", assignment["revision"]
        decide = self._edits.get((slug, assignment["kind"]), chains.edits)
        left = edits = decide(assignment, chance)
        while left:
            size = chance.randint(1, max(3, len(edits) // 4))
            body = {"batch": str(uuid.uuid4()), "revision": revision, "edits": left[:size]}
            revision = self.post(person, f"{path}/edits/", body)["revision"]
            self.saves.append(Save(assignment["id"], body["batch"], revision, body["edits"]))
            left = left[size:]
            time.sleep(chance.uniform(0, 2 * self.pause))
        self.post(person, f"{path}/submit/", {"revision": revision})
        self.submitted.append(Submitted(slug, person.username, assignment, edits))
