"""The links table: every pair of mentions that anybody put in one entity, with its votes."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from annotation.core.layer import Annotated, Layer
from annotation.core.mention import Mention, text_order
from annotation.reports.table import spreadsheet_text

LINK_FORMATS = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}

_ROWS_PER_CHUNK = 1000


class Link(NamedTuple):
    """The antecedent is the mention that comes first. `kept` is 1 if the corpus has the link."""

    doc_key: str
    antecedent_start: int
    antecedent_end: int
    anaphor_start: int
    anaphor_end: int
    votes: int
    annotators: int
    score: float
    kept: int
    antecedent: str
    anaphor: str


def links_of(document: Annotated, votes: Sequence[Layer]) -> Iterator[Link]:
    """By anaphor, then antecedent. A chain has quadratically many, so they are never held."""
    text, merged = document
    labels = [layer.entity_of for layer in votes]
    mentions: list[Mention] = sorted(set().union(*labels), key=text_order)
    words = list(map(text.quote, mentions))
    entities = list(map(merged.entity_of.get, mentions))
    earlier: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for number, anaphor in enumerate(mentions):
        counts: Counter[int] = Counter()
        for annotator, entity_of in enumerate(labels):
            if anaphor in entity_of:
                chain = earlier[annotator, entity_of[anaphor]]
                counts.update(chain)
                chain.append(number)
        for other, count in sorted(counts.items()):
            yield Link(
                text.doc_key,
                mentions[other].start,
                mentions[other].end,
                anaphor.start,
                anaphor.end,
                votes=count,
                annotators=len(votes),
                score=round(count / len(votes), 6),
                kept=int(entities[number] is not None and entities[number] == entities[other]),
                antecedent=words[other],
                anaphor=words[number],
            )


def write_links(format: str, links: Iterable[Link]) -> Iterator[bytes]:
    """CSV is safe to open in a spreadsheet; jsonl has the words exactly as they are."""
    rows = iter(links)
    if format == "csv":
        yield _as_csv([Link._fields])
    while chunk := list(islice(rows, _ROWS_PER_CHUNK)):
        if format == "csv":
            safe = cache(spreadsheet_text)  # A chunk repeats a few phrases many times.
            yield _as_csv((safe(row[0]), *row[1:-2], safe(row[-2]), safe(row[-1])) for row in chunk)
        else:
            yield "".join(json.dumps(link._asdict()) + "\n" for link in chunk).encode()


def _as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue().encode()
