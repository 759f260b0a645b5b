"""Each scene of tests/cases gives the same bits through Python as through the program."""

from __future__ import annotations

import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import Any

import pytest
from support import TOP

import carom

CASES = sorted(TOP.glob("tests/cases/*/*.yaml"))


def keywords(words: list[str]) -> dict[str, Any]:
    """--count 1e4 --lyapunov is count=1e4, lyapunov=True."""
    found: dict[str, Any] = {"set": {}}
    for word, after in zip(words, [*words[1:], "--"]):
        if word == "--set":
            key, value = after.split("=", 1)
            found["set"][key] = value
        elif word.startswith("--"):
            is_number = re.fullmatch(r"[\d.e]+", after)
            value_given: Any = True if after.startswith("--") else after
            found[word[2:].replace("-", "_")] = float(after) if is_number else value_given
    return found


def test_there_are_cases() -> None:
    assert len(CASES) > 100


@pytest.mark.filterwarnings("ignore::carom.CutShortWarning")
@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path: Path) -> None:
    named = re.search(r"^# command: (.*)", path.read_text(), re.MULTILINE)
    command, *words = shlex.split(named[1] if named else "run")
    line = ["carom", command, str(path), *words, "--json"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as other:
        try:
            result = getattr(carom, command)(path, **keywords(words))
        except carom.SceneError as error:
            result = error
        printed, message = other.communicate()
    if printed:
        assert result.summary == json.loads(printed)
        assert (f"carom: {result.ending}\n" if result.ending else "") == message
    else:
        assert f"carom: {result}\n" == message
