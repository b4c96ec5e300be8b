"""The table of what each format can hold, as the manual shows it.

`python -m annotation.formats.capabilities` prints it.
"""

from annotation.formats.base import Feature
from annotation.formats.registry import FORMATS


def markdown_table() -> str:
    formats = [format for format in FORMATS.values() if format.writable]
    rows = [
        ["", *(f"`{format.name}`" for format in formats)],
        ["---", *(":-:" for _ in formats)],
        *(
            [feature.value, *("yes" if feature in each.features else "–" for each in formats)]
            for feature in Feature
        ),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    print(markdown_table(), end="")
