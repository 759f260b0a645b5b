"""Builds the wheel for pip (PEP 517).

CMake does the work. This needs no Python package, so pip has nothing to download.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
VERSION = re.findall(r"project\(carom VERSION (\S+)", (TOP / "CMakeLists.txt").read_text())[0]
NAME = f"carom-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: carom
Version: {VERSION}
Summary: What a ball or a laser beam does in a reflective room
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
"""
SOURCES = ["CMakeLists.txt", "pyproject.toml", "README.md", "CHANGELOG.md"]
SOURCES += ["cmake", "include", "packaging", "polygons", "python", "schema", "src"]


def _install_package(site: Path, build: Path) -> None:
    if not shutil.which("cmake"):
        sys.exit("Carom needs CMake, a C compiler and the libraries in docs/installing.md")
    settings = ["-DCAROM_PYTHON=ON", "-DCAROM_TESTS=OFF", "-DCAROM_MPI=OFF"]
    settings += [f"-DPython3_EXECUTABLE={sys.executable}"]
    if Path(sys.base_prefix, "conda-meta").is_dir():
        settings += [f"-DCMAKE_PREFIX_PATH={sys.base_prefix}"]
    if shutil.which("ninja"):
        settings += ["-GNinja"]
    jobs = str(len(os.sched_getaffinity(0)))
    for step in (
        ["-S", str(TOP), "-B", str(build), *settings],
        ["--build", str(build), "--target", "carom_python", "--parallel", jobs],
        ["--install", str(build), "--component", "python", "--prefix", str(site), "--strip"],
    ):
        if subprocess.call(["cmake", *step]):
            sys.exit("CMake failed, as it says above. docs/installing.md lists what Carom needs")


def _record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    tag = "cp39-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    with tempfile.TemporaryDirectory() as work:
        site = Path(work, "site")
        _install_package(site, Path(work, "build"))
        paths = sorted(path for path in site.rglob("*") if path.is_file())
        files = {str(path.relative_to(site)): path.read_bytes() for path in paths}
    info = f"{NAME}.dist-info"
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    wheel = Path(wheel_directory, f"{NAME}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    sdist = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive, tempfile.TemporaryDirectory() as work:
        Path(work, "PKG-INFO").write_text(METADATA)
        for path in [Path(work, "PKG-INFO"), *(TOP / source for source in SOURCES)]:
            archive.add(path, f"{NAME}/{path.name}")
    return sdist.name
