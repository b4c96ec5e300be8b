"""A million tokens through the import job and download: `python -m benchmarks.corpus [FORMAT…]`.

GUM's documents, with their parses and attributes, are repeated under new names up to 100,000 and
1,000,000 tokens, and uploaded as one CoNLL-U file to `nident serve` on SQLite. An import is timed
from the upload's first byte until its job is done. Meanwhile, an annotator of another project saves
ten times a second. Each document then gets a merge of its own chains, untimed, and the corpus is
downloaded in each format named (four by default). CPU seconds and peak memory are those of the
worker for the import, and of the web processes for the downloads. It needs Linux.
"""

import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from annotation import formats
from annotation.core.layer import Layer
from benchmarks.formats import LARGE, MAX_GROWTH, MAX_MEGABYTES, MAX_SECONDS, SMALL, corpus
from tests.support import synthetic
from tests.support.client import Client
from tests.support.data import DATA
from tests.support.server import Server

NAMES = ("jsonl", "conll", "conllu", "xml")
MAX_SAVE_MS = 100


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(server: Server, role: str, work: Callable[..., object], *args: Any) -> Cost:
    processes = server.processes(role)

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    started, used = time.perf_counter(), cpu()
    work(*args)
    peak = max(peak_megabytes(process.pid) for process in processes)
    return Cost(time.perf_counter() - started, cpu() - used, peak)


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def upload(manager: Client, slug: str, data: bytes, annotator: Client, saves: list[float]) -> None:
    assignment = annotator.claim("saves")
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(lambda: manager.wait_for_job(manager.start_import(slug, data), 900))
        while not job.done():
            started = time.perf_counter()
            annotator.save(assignment, [{"op": "assign", "mention": 1, "entity": len(saves)}])
            saves.append(1000 * (time.perf_counter() - started))
            time.sleep(0.1)
    assert job.result()["state"] == "done", job.result()


def merge_each_with_itself(slug: str) -> None:
    from annotation.merge import MergeSettings, merge_layers
    from annotation.models import Document, Merge

    for pk in Document.objects.filter(project__slug=slug).values_list("pk", flat=True):
        version = Document.objects.select_related("version").get(pk=pk).current
        chains = Layer(version.reference.entities, heads=version.reference.heads)
        merge = Merge.objects.create(
            document_id=pk,
            version=version,
            annotator_count=1,
            settings_json=MergeSettings().to_json(),
            links_by_votes={},
            layer_json=merge_layers([chains], MergeSettings()).layer.to_json(),
            grades_json={},
        )
        Document.objects.filter(pk=pk).update(merge=merge)


def download(manager: Client, slug: str, name: str, tokens: int) -> None:
    with manager.get(f"projects/{slug}/corpus.{name}", stream=True) as response:
        assert sum(map(len, response.iter_content(2**16))) > tokens, response.status_code


def report(label: str, small: Cost, large: Cost) -> None:
    growth = large.cpu_seconds / small.cpu_seconds
    is_met = large.seconds <= MAX_SECONDS and large.megabytes <= MAX_MEGABYTES
    print(
        f"{label:16}{large.seconds:7.1f} s{large.cpu_seconds:7.1f} s{growth:7.1f}×"
        f"{small.megabytes:7.0f} →{large.megabytes:5.0f} MB"
        f"  {'met' if is_met and growth <= MAX_GROWTH else 'MISSED'}"
    )


def main() -> None:
    gum = formats.read_paths([DATA / "corpora/gum/dep"]).documents
    costs: dict[str, list[Cost]] = {}
    with Server() as server:
        manager, annotator = server.manager(), server.user()
        manager.import_documents(
            manager.make_project(annotator, slug="saves"), synthetic.documents(1)
        )
        for tokens in (SMALL, LARGE):
            slug, saves = manager.make_project(), list[float]()
            data = b"".join(formats.write("conllu", corpus(gum, tokens)))
            cost = measure(server, "slow", upload, manager, slug, data, annotator, saves)
            costs.setdefault("import conllu", []).append(cost)
            server.call(merge_each_with_itself, slug)
            for name in sys.argv[1:] or NAMES:
                cost = measure(server, "web", download, manager, slug, name, tokens)
                costs.setdefault(f"download {name}", []).append(cost)
    print(f"Targets: {MAX_SECONDS} s, {MAX_MEGABYTES} MB, CPU growth of {MAX_GROWTH}× at most")
    print(f"{f'{LARGE:,} tokens':16}{'wall':>9}{'CPU':>9}{'growth':>8}{'memory':>17}")
    for label, (small, large) in costs.items():
        report(label, small, large)
    print(
        f"{len(saves)} saves during the import of {len(data) // 2**20} MB: "
        f"{statistics.quantiles(saves, n=20)[-1]:.0f} ms at the 95th percentile "
        f"(target {MAX_SAVE_MS}), {max(saves):.0f} ms at worst"
    )


if __name__ == "__main__":
    main()
