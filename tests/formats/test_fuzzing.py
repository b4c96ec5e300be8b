"""Any input ends in documents that can be stored and written, or in an error with a place."""

import json
import random
import re

import pytest

from annotation import formats
from annotation.core.checks import UNSTORABLE, check_document
from tests.formats.documents import FULL_FORMATS, random_document, sample, written, zipped

ROUNDS = 250

_SPLINTERS = [
    *(b"(", b")", b"|", b"\t", b"\n", b"\n\n", b" ", b"-", b"_", b".", b",", b'"', b"\\", b"#"),
    *(b"<", b">", b"/", b"[", b"]", b"{", b"}", b"=", b":", b";", b"*", b"\r", b"\0", b"\xff"),
    *(b"0", b"1", b"-1", b"99", b"9" * 5000, b"1.1", b"1-2", b"null", b"true", b"1e999", b"NaN"),
    *(b"[]", b"{}", b'""', rb"\ud800", rb"\u0000", b"%00", b"&#0;", b"&#xD800;", b"_x0000_", b""),
    *(character.encode() for character in "😀∅²\u0301\u2028\x0b"),
]


def mutate(rng, data):
    pattern = rng.choice([rb"[0-9]+|[A-Za-z_]+|.", rb"[^\n]*\n?", rb"[^\t\n ]+|."])
    pieces = re.findall(pattern, data, re.DOTALL) or [b""]
    at, other = rng.randrange(len(pieces)), rng.choice(pieces)
    splinter = rng.choice(_SPLINTERS)
    pieces[at] = rng.choice([b"", other, other, splinter, splinter + pieces[at], pieces[at] * 2])
    return b"".join(pieces)


def assert_sound(contents, rng):
    assert contents.documents or contents.errors
    for problem in (*contents.errors, *contents.warnings):
        assert problem.file
        assert not UNSTORABLE.search(str(problem))
    for document in contents.documents:
        assert check_document(document) == []
        assert "\\u0000" not in json.dumps(document.text.source).replace("\\\\", "")
        own = document.text.source.get("format")
        for format in {rng.choice(FULL_FORMATS), own or "jsonl"}:
            again = formats.read_bytes("export", written(format, document))
            assert again.errors == [], format


def fuzz(format, seed):
    rng = random.Random(seed)
    files = sample(format)
    if seed % 2:
        exported = formats.write_files(format, [random_document(rng, "d")])
        files = {name: text.encode() for name, text in exported}
    for _ in range(rng.randint(1, 3)):
        name = rng.choices(list(files), [len(data) + 1 for data in files.values()])[0]
        files[name] = mutate(rng, files[name])
    assert_sound(formats.read_uploads(files.items()), rng)


@pytest.mark.parametrize("format", FULL_FORMATS)
def test_damaged_files(format):
    for seed in range(ROUNDS):
        fuzz(format, seed)


@pytest.mark.parametrize("format", list(formats.FORMATS))
def test_any_file_read_as_any_format(format):
    for other in FULL_FORMATS:
        contents = formats.read_uploads(sample(other).items(), format=format)
        assert_sound(contents, random.Random(0))


@pytest.mark.parametrize("format", FULL_FORMATS)
def test_long_runs_of_one_character(format):
    """A pattern that backtracks over such a run would never finish."""
    rng = random.Random(0)
    for run in (b"a", b" ", b"\\", b"1", b"\r"):
        files = sample(format)
        name = max(files, key=lambda name: len(files[name]))
        at = rng.choice([found.end() for found in re.finditer(rb"[(=\t]", files[name])] or [99])
        files[name] = files[name][:at] + run * 100_000 + files[name][at:]
        contents = formats.read_uploads(files.items())
        assert contents.documents or contents.errors


def test_damaged_archives():
    archive = zipped(sample("brat"))
    for seed in range(ROUNDS):
        rng, data = random.Random(seed), bytearray(archive)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.randrange(256)
        assert_sound(formats.read_bytes("a.zip", bytes(data)), rng)
