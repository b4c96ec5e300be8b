"""Real corpora with known answers. They are other people's work, and live outside the project."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("NIDENT_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))


def data_path(name):
    path = DATA / name
    if not path.exists():
        pytest.skip(f"No test data at {path}. Set NIDENT_TEST_DATA to the folder that holds it.")
    return path
