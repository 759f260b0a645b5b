"""pip installs into a new environment, offline, and the package works with its source gone."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import TOP

import carom

CHECK = """
import importlib.metadata, pathlib, sys, carom
assert carom.__file__.startswith(sys.prefix)
assert pathlib.Path(carom.__file__).with_name("py.typed").exists()
loaded = [line.split()[-1] for line in open("/proc/self/maps") if "libcarom" in line]
assert loaded and all(path.startswith(sys.prefix) for path in loaded)
assert importlib.metadata.version("carom") == carom.__version__
result = carom.run("stadium")
result.save("stadium.png")
print(result.summary)
"""


def call(*words: object) -> str:
    return subprocess.check_output([str(word) for word in words], text=True)


def copy_checkout(to: Path) -> None:
    """As it stands, committed or not, less what git ignores."""
    call("git", "init", "-q", to)
    git = ["git", "-C", TOP, f"--git-dir={to}/.git", f"--work-tree={TOP}"]
    call(*git, "add", "--all")
    call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm.", "--no-gpg-sign")
    call("git", "-C", to, "checkout", "-q", ".")


@pytest.mark.parametrize("way", ["checkout", "git", "wheel"])
def test_install(way: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    # scripts/test names a folder that holds scikit-build-core, which pip then need not fetch.
    monkeypatch.setenv("PYTHONPATH", os.environ.get("CAROM_BUILD_TOOLS", ""))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    if way != "wheel":
        monkeypatch.setenv("SKBUILD_CMAKE_BUILD_TYPE", "None")  # builds in half the time
    source = tmp_path / "source"
    copy_checkout(source)
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "new")
    pip = ["new/bin/python", "-m", "pip", "--no-cache-dir"]
    if way == "wheel":
        call(*pip, "wheel", "--no-build-isolation", "--no-deps", source)
        shutil.rmtree(source)
        call(*pip, "install", *Path().glob("carom-*-cp39-abi3-*.whl"))
    else:
        address = f"git+file://{source}" if way == "git" else source
        call(*pip, "install", "--no-build-isolation", address)
        shutil.rmtree(source)
    monkeypatch.delenv("PYTHONPATH")
    assert call("new/bin/python", "-c", CHECK) == f"{carom.run('stadium').summary}\n"
