"""Runs or tests C-means Lab on a machine that has only Python, setting up .venv as needed.

python3 lab.py [flags of cmeans]
python3 lab.py test [flags of pytest]
python3 lab.py quick [flags of pytest]
python3 lab.py walk SEED ACTIONS [phone]
python3 lab.py lint
python3 lab.py bench [topic ...]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
BIOME = "@biomejs/biome@2.6.12"
TYPESCRIPT = "typescript@7.1.2"
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)


def run(*command: str) -> None:
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status)


def make_path_relative() -> None:
    """Respell the .pth file that tells .venv where the project is.

    It is written in UTF-8, but Python 3.11 reads it in the locale's encoding, and may not start
    if a folder's name is Chinese. The way up from .venv is the same in every encoding.
    """
    packages = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    for file in VENV.glob(f"{packages}/_*cmeans_lab.pth"):
        way_up = os.path.relpath(ROOT, file.parent).encode()
        if file.read_bytes() != way_up:
            file.write_bytes(way_up)


def install(extras: str = "") -> None:
    """Install the project and its extras, unless that was done for these requirements."""
    lists = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    stamp = VENV / f"installed-{extras}-{hashlib.sha256(lists).hexdigest()[:12]}"
    make_path_relative()
    if stamp.exists():
        return
    print("Installing into .venv ...", flush=True)
    if not shutil.which("pip", path=BIN):
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".[{extras}]" if extras else ".")
    make_path_relative()
    stamp.touch()


def provide_browser() -> None:
    """Name the machine's Chromium in CMEANS_BROWSER, or else install Playwright's own."""
    found = os.environ.get("CMEANS_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), "")
    if found:
        os.environ["CMEANS_BROWSER"] = found
    else:
        libraries = ["--with-deps"] if sys.platform == "linux" else []
        run(PYTHON, "-m", "playwright", "install", *libraries, "chromium")


def pytest(*flags: str, spare: int = 0) -> None:
    """On every core. The kernels are compiled first, or each worker would do that."""
    run(PYTHON, "-c", "import cmeans.engine; cmeans.engine.warm_up()")
    for library in ("OMP", "OPENBLAS"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    workers = min((os.cpu_count() or 1) + spare, 8)
    run(PYTHON, "-m", "pytest", f"--numprocesses={workers}", "--dist=worksteal", *flags)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("C-means Lab needs Python 3.11 or later.")
    # Output that the console's encoding lacks is escaped, rather than an error.
    os.environ.setdefault("PYTHONIOENCODING", ":backslashreplace")
    command, rest = arguments[:1], arguments[1:]
    if command == ["test"]:
        install("test")
        provide_browser()
        pytest(*rest, spare=1)  # a browser test is often waiting
    elif command == ["quick"]:
        install("test")
        pytest("--ignore=tests/browser", *rest)
    elif command == ["walk"]:
        install("test")
        provide_browser()
        run(PYTHON, "-m", "tests.browser.walk", *rest)
    elif command == ["lint"]:
        install("lint")
        run(PYTHON, "-m", "ruff", "check", ".")
        run(PYTHON, "-m", "ruff", "format", "--check", ".")
        run(PYTHON, "-m", "mypy")
        run(str(BIN / "lint-imports"))
        npx = (shutil.which("npx") or "npx", "--yes")
        run(*npx, BIOME, "ci", "--error-on-warnings")
        run(PYTHON, "-m", "cmeans.view.specs.typescript")
        run(*npx, f"--package={TYPESCRIPT}", "tsc", "--project", "jsconfig.json")
    elif command == ["bench"]:
        install("test,bench")
        provide_browser()
        run(PYTHON, "-m", "benchmarks", *rest)
    else:
        install()
        run(PYTHON, "-m", "cmeans.cli", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
