"""Who may have which releases, and their stored files."""

import hashlib
from collections.abc import Iterator
from zipfile import ZipFile

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet

from annotation.models import Project, Release

_CHUNK_BYTES = 2**16


def visible_releases(readable: QuerySet[Project]) -> QuerySet[Release]:
    """The public ones, and all of those projects whose results the caller may read."""
    releases = Release.objects.filter(Q(is_public=True) | Q(project__in=readable))
    return releases.select_related("project").defer("split")


def release_files(release: Release) -> dict[str, tuple[int, str]]:
    """Size and SHA-256 by name: the archive, then each file in it."""
    if release.frozen_at is None:
        return {}
    archive = {f"{release.stem}.zip": (release.archive_size, release.archive_sha256)}
    return archive | {file["name"]: (file["size"], file["sha256"]) for file in release.files}


def read_release_file(release: Release, name: str) -> Iterator[bytes]:
    with default_storage.open(release.archive) as archive:
        if name == f"{release.stem}.zip":
            yield from archive.chunks(_CHUNK_BYTES)
        else:
            with ZipFile(archive).open(f"{release.stem}/{name}") as member:
                yield from iter(lambda: member.read(_CHUNK_BYTES), b"")


def is_intact(release: Release) -> bool:
    try:
        with default_storage.open(release.archive) as archive:
            return hashlib.file_digest(archive, "sha256").hexdigest() == release.archive_sha256
    except FileNotFoundError:
        return False
