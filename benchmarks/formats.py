"""Import and export of a million tokens in every format: `python -m benchmarks.formats [FORMAT…]`.

The corpus is GUM's 16 documents, with their parses, heads and six attributes on each mention,
repeated under new names up to 100,000 and 1,000,000 tokens. Export streams it to a file; import
reads that file into memory, with detection and every check. Times are CPU seconds. Each format and
size has a fresh process, two at a time, and memory is that process's peak.

udapi reads the same CoNLL-U file of 100,000 tokens, and builds its entities, in the same process
as our reader. Each side's best of three counts.
"""

import gc
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from udapi.core.document import Document

from annotation import formats
from annotation.core.layer import Annotated
from tests.support.data import DATA

SMALL, LARGE = 100_000, 1_000_000
MAX_SECONDS, MAX_MEGABYTES, MAX_GROWTH = 30, 1000, 12
NAMES = ("jsonl", "conll", "conllu", "xml", "muc", "brat", "tsv", "mmax")


def corpus(gum: list[Annotated], tokens: int) -> Iterator[Annotated]:
    for number, (text, layer) in enumerate(cycle(gum)):
        yield Annotated(replace(text, doc_key=f"{text.doc_key}-{number}"), layer)
        if (tokens := tokens - len(text.tokens)) <= 0:
            return


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def export(name: str, tokens: int, path: Path) -> float:
    gum = formats.read_paths([DATA / "corpora/gum/dep"]).documents
    with path.open("wb") as file:
        return seconds(lambda: file.writelines(formats.write(name, corpus(gum, tokens))))


def read(path: Path, tokens: int) -> None:
    contents = formats.read_paths([path])
    contents.raise_errors()
    assert sum(len(document.text.tokens) for document in contents.documents) >= tokens


def measure(name: str, tokens: int) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus")
        writing, reading = export(name, tokens, path), seconds(lambda: read(path, tokens))
    return reading, writing, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def race_udapi() -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "corpus.conllu")
        export("conllu", SMALL, path)
        ours = min(seconds(lambda: read(path, SMALL)) for _ in range(3))
        return ours, min(seconds(lambda: Document(str(path)).coref_entities) for _ in range(3))


def main() -> None:
    names = sys.argv[1:] or NAMES
    print(f"Targets: {MAX_SECONDS} s each way, {MAX_MEGABYTES} MB, growth of {MAX_GROWTH}× at most")
    print(f"{'':8}{'import':>9}{'growth':>8}{'export':>9}{'growth':>8}{'memory':>10}")
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        runs = {name: [pool.submit(measure, name, n) for n in (SMALL, LARGE)] for name in names}
        race = pool.submit(race_udapi)
        for name, (small_run, large_run) in runs.items():
            small, (reading, writing, memory) = small_run.result(), large_run.result()
            growth = reading / small[0], writing / small[1]
            is_met = (
                max(reading, writing) <= MAX_SECONDS
                and memory <= MAX_MEGABYTES
                and max(growth) <= MAX_GROWTH
            )
            print(
                f"{name:8}{reading:7.1f} s{growth[0]:7.1f}×{writing:7.1f} s{growth[1]:7.1f}×"
                f"{memory:7.0f} MB  {'met' if is_met else 'MISSED'}",
                flush=True,
            )
        ours, theirs = race.result()
    verdict = "met" if ours <= theirs else "MISSED"
    print(f"CoNLL-U reading: {ours:.2f} s; target: no more than udapi's {theirs:.2f} s  {verdict}")


if __name__ == "__main__":
    main()
