"""The locustfile. The plan that NIDENT_LOAD_PLAN names has the people and their project."""

import json
import os
import random
import time
import uuid
from itertools import cycle
from pathlib import Path

from locust import FastHttpUser, constant, constant_pacing, task

PLAN = json.loads(Path(os.environ["NIDENT_LOAD_PLAN"]).read_text())
PROJECT = f"projects/{PLAN['slug']}"
CSRF_SECRET = "x" * 32

annotators = iter(PLAN["annotators"])


def browser_headers(person):
    cookies = person["cookies"] | {"csrftoken": CSRF_SECRET}
    cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
    return {"Cookie": cookie, "X-CSRFToken": CSRF_SECRET}


def token_headers(person):
    return {"Authorization": f"Token {person['token']}"}


class Worker(FastHttpUser):
    abstract = True

    def post(self, name, path, body=None):
        response = self.client.post(f"/api/v1/{path}", json=body, headers=self.headers, name=name)
        return response.json() if response.status_code == 200 else None

    def begin(self, assignment):
        self.assignment = assignment
        self.left = [each["id"] for each in assignment["mentions"] if each["entity"] is None]

    def save(self, mention):
        edits = [
            {"op": "assign", "mention": mention, "entity": random.randint(1, 12), "step": "do"}
        ]
        body = {"batch": str(uuid.uuid4()), "revision": self.assignment["revision"], "edits": edits}
        self.assignment |= self.post("save", f"assignments/{self.assignment['id']}/edits/", body)


class Annotator(Worker):
    """Signed in as a browser is."""

    wait_time = constant_pacing(2)

    def on_start(self):
        person = next(annotators)
        self.headers = browser_headers(person)
        self.begin(person["assignment"])
        time.sleep(random.uniform(0, 2))
        self._cp_last_run = time.perf_counter()  # Or locust would pace all from their start.

    @task
    def decide(self):
        if self.left:
            self.save(self.left.pop(0))
        else:
            body = {"revision": self.assignment["revision"]}
            self.post("submit", f"assignments/{self.assignment['id']}/submit/", body)
            self.begin(self.post("claim", f"{PROJECT}/claim/"))


class Manager(FastHttpUser):
    fixed_count = 1
    wait_time = constant(2)
    pages = cycle(["", "report/", "agreement/", "documents/", "people/"])

    @task
    def read(self):
        headers = browser_headers(PLAN["manager"])
        self.client.get(f"/admin/{PROJECT}/{next(self.pages)}", headers=headers, name="report")


class Downloader(FastHttpUser):
    fixed_count = 1
    wait_time = constant(5)
    formats = cycle(["jsonl", "conll", "xml"])

    @task
    def download(self):
        path = f"/api/v1/{PROJECT}/corpus.{next(self.formats)}"
        self.client.get(path, headers=token_headers(PLAN["manager"]), name="download")


class Saver(Worker):
    """Saves as fast as the server answers."""

    def on_start(self):
        person = next(annotators)
        self.headers = token_headers(person)
        self.begin(person["assignment"])

    @task
    def decide(self):
        self.save(random.choice(self.assignment["mentions"])["id"])


class BareWriter(FastHttpUser):
    def on_start(self):
        self.headers = token_headers(next(annotators))

    @task
    def write(self):
        self.client.post("/bare/", json={"action": "wrote"}, headers=self.headers, name="bare")
