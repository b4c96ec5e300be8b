"""The measures beside scorch and NLTK, in one run: `python -m benchmarks.agreement [--full]`.

Five simulated annotators have 100 documents of 150 mentions, and then one of 3,000. Times are
CPU times, and each side is given its own kind of input ready made. The results must be equal.

scorch has MUC, B³, both CEAFs and BLANC; our time for the ten pairs includes LEA, links and
identical chains too. NLTK's alpha is taken per document with MASI; ours has both distances.

The peers need many minutes for all of this. Without `--full`, they are timed on the first
documents or pairs and the time is scaled up. NLTK is quadratic in distinct labels, so on the
large document it is given only the first 1,000 mentions, which understates its time.
"""

import sys
import time
from itertools import combinations
from math import isclose

from nltk.metrics import AnnotationTask, masi_distance
from scorch import scores as scorch

from annotation.agreement import Alpha, alpha_of, measure_agreement, score_layers
from annotation.agreement.overlap import restrict
from annotation.core.layer import Layer
from tests.support.annotators import simulated_team

SCORCH = {
    "muc": scorch.muc,
    "bcub": scorch.b_cubed,
    "ceafm": scorch.ceaf_m,
    "ceafe": scorch.ceaf_e,
    "blanc": scorch.blanc,
}


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def time_scorch(key: Layer, response: Layer) -> float:
    sides = [[{m.start for m in entity} for entity in side.entities] for side in (key, response)]
    ours, total = score_layers(key, response), 0.0
    for name, measure in SCORCH.items():
        seconds, (_, _, f1) = timed(measure, *sides)
        assert isclose(f1, getattr(ours, name).f1, abs_tol=1e-9), name
        total += seconds
    return total


def time_nltk(layers: list[Layer]) -> float:
    labels = [
        (number, mention.start, frozenset(other.start for other in entity if other != mention))
        for number, layer in enumerate(layers)
        for entity in layer.entities
        for mention in entity
    ]
    # NLTK's own distance divides by zero on two empty labels.
    task = AnnotationTask(labels, lambda a, b: 0 if a == b else masi_distance(a, b))
    seconds, alpha = timed(task.alpha)
    assert isclose(alpha, alpha_of(layers).masi, abs_tol=1e-9)
    return seconds


def report(name: str, ours: float, theirs: float, target: int) -> None:
    print(f"  {name}: {theirs:.1f} s against our {ours:.3f} s, ", end="")
    print(f"{theirs / ours:,.0f} times faster (target: {target})", flush=True)


def compare(documents: list[list[Layer]], *, pairs: int, alphas: int, mentions: int) -> None:
    """The peers get so many pairs, so many documents for alpha, and so many mentions of each."""
    every_pair = [pair for layers in documents for pair in combinations(layers, 2)]
    ours, _ = timed(lambda: [score_layers(*pair) for pair in every_pair])
    theirs = [time_scorch(*pair) for pair in every_pair[:pairs]]
    report("scorch", ours, sum(theirs) * len(every_pair) / len(theirs), 10)
    ours, _ = timed(lambda: [measure_agreement(layers, "abcde") for layers in documents])
    print(f"  with alpha for each pair, the votes and each person's habits as well: {ours:.3f} s")

    ours, _ = timed(lambda: Alpha.total(map(alpha_of, documents)))
    theirs = []
    for layers in documents[:alphas]:
        first = set(layers[0].mentions[:mentions])
        theirs.append(time_nltk([Layer(restrict(layer.entities, first)) for layer in layers]))
    report("NLTK", ours, sum(theirs) * len(documents) / len(theirs), 100)


def main(full: bool) -> None:
    print("100 documents of 150 mentions")
    documents = [simulated_team(150, seed=seed) for seed in range(100)]
    compare(documents, pairs=1000 if full else 200, alphas=100 if full else 20, mentions=150)
    print("One document of 3,000 mentions")
    compare(
        [simulated_team(3000)], pairs=10 if full else 1, alphas=1, mentions=3000 if full else 1000
    )
    print("Alpha pooled over 100,000 mentions (target: seconds)")
    for name, documents in {
        "in 500 documents": [simulated_team(200, seed=seed) for seed in range(500)],
        "in one document": [simulated_team(100_000)],
    }.items():
        seconds, _ = timed(Alpha.total, map(alpha_of, documents))
        print(f"  {name}: {seconds:.1f} s")


if __name__ == "__main__":
    main("--full" in sys.argv)
