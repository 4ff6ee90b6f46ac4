import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_repository(monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    monkeypatch.setenv("XML_CATALOG_FILES", "")


@pytest.fixture
def data():
    if "DTDSIM_DATA" not in os.environ:
        pytest.skip("needs DTDSIM_DATA")
    return Path(os.environ["DTDSIM_DATA"])
