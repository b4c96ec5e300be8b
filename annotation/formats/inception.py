"""The layout of a project exported from INCEpTION or WebAnno: `annotation/DOCUMENT/USER.EXT`.

A user's file may be packed again, as `USER.zip`. The rest of the export (source texts, curation,
logs, and `INITIAL_CAS`, the state before anyone worked) is nobody's annotation.
"""

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

_USER_FILE = re.compile(r"(?P<root>.*/|)annotation/(?P<document>[^/]+)/(?P<user>[^/]+)(?P<rest>.*)")
_MANIFEST = re.compile(r"(?P<root>.*/|)exportedproject[^/]*\.json")
_DOCUMENT_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,6}$")
_NOBODY = {"INITIAL_CAS", "CURATION_USER"}
_OTHER_PARTS = re.compile(
    r"(annotation_ser|curation|curation_ser|source|log|guideline|kb|META-INF)/"
    r"|event\.log|exportedproject"
)


class Place(NamedTuple):
    doc_key: str
    user: str


class Export:
    """The exports, if any, among some file names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._roots = set()
        for name in names:
            if manifest := _MANIFEST.fullmatch(name):
                self._roots.add(manifest["root"])
            # Without the manifest, a folder named like a file tells this layout from one with a
            # folder for each annotator.
            found = _USER_FILE.fullmatch(name)
            if found and _DOCUMENT_SUFFIX.search(found["document"]):
                self._roots.add(found["root"])

    def place_of(self, name: str) -> Place | None:
        found = _USER_FILE.fullmatch(name)
        if not found or found["root"] not in self._roots:
            return None
        doc_key = _DOCUMENT_SUFFIX.sub("", found["document"])
        return Place(doc_key, posixpath.splitext(found["user"])[0])

    def is_extra(self, name: str) -> bool:
        if place := self.place_of(name):
            return place.user in _NOBODY
        return any(
            name.startswith(root) and _OTHER_PARTS.match(name, len(root)) for root in self._roots
        )
