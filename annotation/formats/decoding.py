"""From bytes to text. A guess is made only where it is safe, and is always reported."""

import codecs
import re

from annotation.core.checks import UNSTORABLE
from annotation.core.errors import InputError, Problem

GUESSED = "windows-1252"

# UTF-32 comes first, as its little-endian mark begins with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"{\\rtf": "an RTF file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"Rar!\x1a": "a RAR archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
}
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""", re.IGNORECASE)
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe1-\xef][\x80-\xbf]{2}")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 65_536


def decode(name: str, data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, with its line ends as they are and no byte order mark, and its encoding."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            message = f"This is {kind}. Save its text as UTF-8, and use zip or gzip to pack it."
            raise InputError(Problem("binary_file", message, name))
    marked = next((codec for mark, codec in _MARKS if data.startswith(mark)), "")
    encoding = marked or encoding or _recognise(name, data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        message = (
            f"The byte 0x{data[error.start]:02X} is not valid in {encoding}. "
            "Save the file as UTF-8, or name its encoding."
        )
        raise InputError(Problem("bad_encoding", message, name, line)) from None
    except (LookupError, ValueError):
        message = f"No encoding of text is called {encoding!r}."
        raise InputError(Problem("bad_encoding", message, name)) from None
    if "\0" in text or (not encoding.startswith("utf-") and UNSTORABLE.search(text)):
        line = UNSTORABLE.split(text, maxsplit=1)[0].count("\n") + 1
        message = "There is a NUL or a broken character here, so the file is damaged or not text."
        raise InputError(Problem("unstorable_character", message, name, line))
    return text.removeprefix("\ufeff").removesuffix("\x1a"), encoding


def _recognise(name: str, data: bytes) -> str:
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 16, 8 * min(even, odd), 1):
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(_CONTROL.findall(sample)) > max(len(sample) / 50, 1):
        raise InputError(Problem("binary_file", "This is a binary file, not text.", name))
    try:
        data.decode()
    except UnicodeDecodeError as error:
        sample = data[max(error.start - _SAMPLE, 0) : error.start + _SAMPLE]
    else:
        return "utf-8"
    declared = _DECLARATION.match(data)
    if declared and not declared[1].lower().startswith(b"utf"):
        return declared[1].decode().lower()
    beyond_ascii = re.findall(rb"[\x80-\xff]+", sample)
    if 4 * sum(bool(_UTF8_LETTER.fullmatch(run)) for run in beyond_ascii) >= len(beyond_ascii):
        return "utf-8"  # With a damaged spot, which decoding will point at.
    # Western languages have an accent here and there; other scripts fill whole words.
    if 4 * sum(len(run) > 3 for run in beyond_ascii) > len(beyond_ascii):
        raise InputError(Problem("bad_encoding", _unknown_encoding(sample), name))
    return GUESSED


def _unknown_encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and seldom needed.

    guess = from_bytes(sample).best()
    hint = f" It may be {guess.encoding}." if guess else ""
    return f"The text is not valid UTF-8.{hint} Save it as UTF-8, or name its encoding."
