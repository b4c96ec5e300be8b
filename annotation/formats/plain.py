"""Plain text: one document, with no markables yet."""

from collections.abc import Iterator

from annotation.core.layer import Annotated, Layer
from annotation.formats.base import Format, Parse
from annotation.formats.input_file import InputFile
from annotation.formats.tokenising import tokenise


def read(file: InputFile) -> Iterator[Parse]:
    yield lambda: Annotated(tokenise(file, file.begin(None), file.text), Layer())


FORMAT = Format(
    name="text",
    label="plain text",
    suffixes=(".txt", ".text", ".md", ""),
    # Anything passes for text, so a damaged file of another format must not end up here.
    detect=lambda head: False,
    read=read,
    has_markables=False,
)
