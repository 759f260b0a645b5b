"""The manual's page and the notebook run, and show what they say."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest
from support import TOP

NOTEBOOK = TOP / "python/tour.ipynb"


def test_the_page_prints_what_its_comments_say(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MPLBACKEND", "Agg")
    page = (TOP / "docs/python.md").read_text()
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
    Path("page.py").write_text(code)
    printed = subprocess.check_output([sys.executable, "page.py"], text=True)
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert printed.splitlines() == promised != []


def test_the_notebook_shows_its_pictures() -> None:
    cells = json.loads(NOTEBOOK.read_text())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 6
