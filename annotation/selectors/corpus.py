"""The merged corpus, one document at a time."""

from collections.abc import Iterator
from dataclasses import replace

from annotation.core.layer import Annotated
from annotation.models import Merge, Project

_CHUNK_SIZE = 20  # A document can be a whole book.


def merged_documents(project: Project, *, clear: bool = False) -> Iterator[Annotated]:
    """In import order. Each chunk is its own query, so a slow client holds no cursor open."""
    merges = project.documents.merged().order_by("pk").values_list("merge", flat=True)
    ids = list(merges)
    for start in range(0, len(ids), _CHUNK_SIZE):
        chunk = Merge.objects.filter(pk__in=ids[start : start + _CHUNK_SIZE])
        for merge in chunk.select_related("version").order_by("document"):
            layer = merge.layer
            if clear:
                layer = replace(
                    layer, entities=layer.clear_entities or (), grades={}, clear_entities=None
                )
            yield Annotated(merge.version.text, layer)
