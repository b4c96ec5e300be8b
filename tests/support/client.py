"""A person using a live server over HTTP."""

import json
import uuid
from pathlib import Path

import requests

from tests.support.processes import wait_for
from tests.support.synthetic import jsonl

PASSWORD = "correct horse battery staple"


class Client(requests.Session):
    """A requests session with an API token. Paths with no leading slash are under /api/v1/."""

    password = PASSWORD

    def __init__(self, url, *, id, username, token, cookies):
        super().__init__()
        self.url, self.id, self.username, self.token = url, id, username, token
        self.trust_env = False
        self.headers["Authorization"] = f"Token {token}"
        self.session_cookies = cookies
        """What a browser holds once it has signed in."""

    def request(self, method, url, **options):
        options.setdefault("timeout", 90)
        if url.startswith("/") and not url.startswith("/api/"):
            options.setdefault("cookies", self.session_cookies)
        if not url.startswith("http"):
            url = self.url + (url if url.startswith("/") else f"/api/v1/{url}")
        return super().request(method, url, **options)

    def api(self, method, path, json=None, **options):
        """The JSON of an answer that has to be a success, or None if it has no body."""
        response = self.request(method, path, json=json, **options)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text[:2000]}"
        return response.json() if response.content else None

    def act(self, path, action, **fields):
        """Press a button on a project's admin page."""
        secret = "x" * 32  # Any secret passes, as long as the cookie and the form agree.
        form = {"action": action, "csrfmiddlewaretoken": secret} | fields
        cookies = self.session_cookies | {"csrftoken": secret}
        self.cookies.clear()
        response = self.post(path, form, cookies=cookies, allow_redirects=False)
        assert response.status_code == 302, f"{path}: {response.status_code}"

    def make_project(self, *annotators, **fields):
        """The slug of a new project that this person manages. `fields` are the project's own."""
        slug = fields.pop("slug", None) or f"project-{uuid.uuid4().hex[:8]}"
        self.api("POST", "projects/", {"slug": slug, "name": slug} | fields)
        for annotator in annotators:
            self.add_member(slug, annotator)
        return slug

    def add_member(self, slug, person, role="annotator"):
        body = {"username": person.username, "role": role}
        return self.api("POST", f"projects/{slug}/members/", body)

    def start_import(self, slug, source, name="documents.jsonl", **fields):
        """The job's id. `source` is a path, bytes, or a list of jsonlines documents."""
        if isinstance(source, Path):
            name, source = source.name, source.read_bytes()
        elif isinstance(source, list):
            source = jsonl(*source)
        upload = {"file": (name, source)}
        return self.api("POST", f"projects/{slug}/imports/", files=upload, data=fields)["id"]

    def import_documents(self, slug, source, name="documents.jsonl", **fields):
        job = self.wait_for_job(self.start_import(slug, source, name, **fields))
        assert job["state"] == "done", job
        return job

    def wait_for_job(self, job_id, seconds=90):
        def finished():
            job = self.api("GET", f"jobs/{job_id}/")
            return job["state"] in ("done", "failed") and job

        return wait_for(finished, f"job {job_id}", seconds=seconds)

    def claim(self, slug):
        return self.api("POST", f"projects/{slug}/claim/")

    def save(self, assignment, edits):
        """Send one batch, and move the `assignment` on to its new revision."""
        body = {"batch": str(uuid.uuid4()), "revision": assignment["revision"], "edits": edits}
        assignment |= self.api("POST", f"assignments/{assignment['id']}/edits/", body)

    def submit(self, assignment):
        body = {"revision": assignment["revision"]}
        return self.api("POST", f"assignments/{assignment['id']}/submit/", body)

    def annotate(self, assignment, clusters=()):
        """Decide every mention and submit."""
        self.save(assignment, decisions(assignment, clusters))
        return self.submit(assignment)

    def corpus(self, slug, **params):
        response = self.get(f"projects/{slug}/corpus.jsonl", params=params)
        assert response.ok, response.text
        return [json.loads(line) for line in response.content.splitlines()]


def decisions(assignment, clusters=()):
    """Edits that give jsonlines `clusters`. A mention that is in none becomes a singleton."""
    entities = {tuple(span): number for number, spans in enumerate(clusters, 1) for span in spans}
    return [
        {
            "op": "assign",
            "mention": mention["id"],
            "entity": entities.get((mention["start"], mention["end"]), singleton),
        }
        for singleton, mention in enumerate(assignment["mentions"], len(clusters) + 1)
    ]
