"""Uploaded files become documents, all or none."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import uuid4

from django.core.files.base import File
from django.core.files.storage import default_storage
from django.db import transaction

from annotation import formats
from annotation.core.errors import InputError, Problem
from annotation.core.layer import Annotated
from annotation.models import Batch, Document, Job, Project, User
from annotation.models.document import MAX_DOC_KEY_LENGTH
from annotation.services.documents import store_documents
from annotation.services.history import log_event
from annotation.services.jobs import SLOW, Progress, job_kind
from annotation.services.permissions import require_manager

# SQLite has one writer at a time, and annotators' saves wait for each of our transactions.
_TOKENS_PER_TRANSACTION = 5000


def start_import(*, project: Project, file: File, actor: User, batch: Batch | None = None) -> Job:
    require_manager(actor, project)
    path = default_storage.save(f"uploads/{uuid4()}", file)
    with transaction.atomic():
        log_event("uploaded a file", actor=actor, project=project, file=file.name)
        return import_job.enqueue(
            project=project, actor=actor, path=path, name=file.name, batch=batch and batch.pk
        )


@job_kind("import", queue=SLOW)
def import_job(job: Job, progress: Progress) -> dict[str, Any]:
    name = job.params["name"]
    staged = Document.with_importing.filter(import_job=job, stage=Document.Stage.IMPORTING)
    staged.delete()  # What an interrupted attempt left.
    progress(0, None, f"Reading {name}")
    with default_storage.open(job.params["path"]) as upload:
        contents = formats.read_bytes(name, upload.read())
    contents.raise_errors()
    fresh = _without_duplicates(job.project, contents.documents, name)
    batch = job.project.batches.filter(pk=job.params["batch"]).first()
    try:
        stored = 0
        for chunk in _chunks(fresh):
            store_documents(
                job.project, chunk, stage=Document.Stage.IMPORTING, import_job=job, batch=batch
            )
            stored += len(chunk)
            progress(stored, len(fresh), "Storing documents")
    except Exception:
        staged.delete()
        raise
    staged.update(stage=Document.Stage.READY)
    warnings = [*contents.warnings, *_singleton_warnings(contents.documents, name)]
    return {
        "documents": len(fresh),
        "duplicates": len(contents.documents) - len(fresh),
        "warnings": [warning.to_json() for warning in warnings],
    }


def _without_duplicates(
    project: Project, documents: Sequence[Annotated], file: str
) -> list[Annotated]:
    known = dict(project.documents(manager="with_importing").values_list("doc_key", "fingerprint"))
    fresh, problems = [], []
    for document in documents:
        doc_key, fingerprint = document.text.doc_key, document.text.fingerprint
        if len(doc_key) > MAX_DOC_KEY_LENGTH:
            cause = f"A document's name has at most {MAX_DOC_KEY_LENGTH} characters."
            problems.append(Problem("doc_key_too_long", cause, file, doc_key=doc_key[:50]))
        elif doc_key not in known:
            known[doc_key] = fingerprint
            fresh.append(document)
        elif known[doc_key] != fingerprint:
            cause = "Another text already has this name. Rename one of them."
            problems.append(Problem("doc_key_taken", cause, file, doc_key=doc_key))
    if problems:
        raise InputError(*problems)
    return fresh


def _chunks(documents: Sequence[Annotated]) -> Iterator[list[Annotated]]:
    chunk: list[Annotated] = []
    tokens = 0
    for document in documents:
        chunk.append(document)
        tokens += len(document.text.tokens)
        if tokens >= _TOKENS_PER_TRANSACTION:
            yield chunk
            chunk, tokens = [], 0
    if chunk:
        yield chunk


def _singleton_warnings(documents: Sequence[Annotated], file: str) -> list[Problem]:
    sizes = {len(entity) for document in documents for entity in document.layer.entities}
    if not sizes or 1 in sizes:
        return []
    cause = "There are no singletons, so the markables give away that each one corefers."
    return [Problem("no_singletons", cause, file)]
