"""Each folder in scenarios/ holds the annotators' versions of a text and the expected merge.

A mention is written `[words]A`, where the letter names its entity. In a merge, the degree and
the score follow: `[words]A(2, 2/5)`. Each line of expected.txt names the setting that it shows.
"""

import re
from collections import defaultdict
from pathlib import Path
from string import ascii_uppercase

import pytest

from annotation.core.layer import Layer
from annotation.core.mention import Mention
from annotation.merge import METHODS, READINGS, MergeSettings, merge_layers

SCENARIOS = sorted((Path(__file__).parent / "scenarios").iterdir())
SETTINGS = {
    "clear": MergeSettings(),
    **{reading: MergeSettings(reading=reading) for reading in READINGS},
    **{method: MergeSettings(method=method) for method in METHODS},
}


def lines(path):
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def parse(line):
    words, opened, entities = [], [], defaultdict(list)
    for piece in re.findall(r"\[|\][A-Z]|[^\s\[\]]+", line):
        if piece == "[":
            opened.append(len(words))
        elif piece.startswith("]"):
            entities[piece].append(Mention(opened.pop(), len(words) - 1))
        else:
            words.append(piece)
    return words, Layer.of(entities.values())


def show(words, layer):
    shown = list(words)
    for mention in reversed(layer.mentions):
        grade = "({}, {})".format(*layer.grades[mention]) if mention in layer.grades else ""
        shown[mention.start] = "[" + shown[mention.start]
        shown[mention.end] += f"]{ascii_uppercase[layer.entity_of[mention]]}{grade}"
    return " ".join(shown)


@pytest.mark.parametrize("folder", SCENARIOS, ids=lambda folder: folder.name)
def test_scenario(folder):
    (words, *others), layers = zip(*map(parse, lines(folder / "annotators.txt")), strict=True)
    assert all(other == words for other in others)
    expected = dict(re.split(r": +", line, maxsplit=1) for line in lines(folder / "expected.txt"))
    assert expected
    for name, line in expected.items():
        merged = merge_layers(layers, SETTINGS[name]).layer
        assert show(words, Layer(merged.clear_entities) if name == "clear" else merged) == line
