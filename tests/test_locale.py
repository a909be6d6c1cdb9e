"""Nothing depends on the locale's encoding, which on a Chinese Windows is GBK."""

import ast
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ENCODING_IS_AT = {"read_text": 0, "write_text": 1, "open": 3}  # among the arguments


def left_to_the_locale(code):
    """The lines that read or write text, and name no encoding."""
    for call in ast.walk(ast.parse(code)):
        if isinstance(call, ast.Call) and "encoding" not in (
            named := {k.arg for k in call.keywords}
        ):
            name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
            if ast.unparse(call.func) == "Image.open":
                continue
            is_binary = any(getattr(one, "value", "") in ("rb", "wb") for one in call.args)
            is_pipe = "text" in named and ast.unparse(call.func).startswith("subprocess.")
            if is_pipe or (len(call.args) <= ENCODING_IS_AT.get(name, -1) and not is_binary):
                yield call.lineno


def test_every_read_and_write_of_text_names_its_encoding():
    wrong = "p.read_text()\np.write_text(t)\nopen(p, 'w')\nsubprocess.run(c, text=True)\n"
    right = "p.read_text('utf-8')\np.open('rb')\nopen(p, encoding='utf-8')"
    assert sorted(left_to_the_locale(wrong + right)) == [1, 2, 3, 4]
    paths = [*ROOT.glob("*.py"), *ROOT.glob("pages/*.py"), *ROOT.glob("cmeans/**/*.py")]
    found = {path: list(left_to_the_locale(path.read_text("utf-8"))) for path in paths}
    assert {path: lines for path, lines in found.items() if lines} == {}


@pytest.mark.skipif(not Path("/usr/share/i18n/locales/zh_CN").exists(), reason="it needs locales")
def test_lab_py_installs_and_starts_under_gbk_in_a_chinese_folder(tmp_path):
    """The real install, of a package with no requirements."""
    subprocess.run(["localedef", "-i", "zh_CN", "-f", "GBK", tmp_path / "zh_CN.GBK"], check=True)
    clone = tmp_path / "教学"
    for name in ("pages", ".streamlit"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("lab.py", "app.py", "serve.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, clone)
    (clone / "cmeans").mkdir()
    for name in ("requirements.txt", "cmeans/__init__.py"):
        (clone / name).touch()
    (clone / "cmeans/cli.py").write_text("print('均值 \N{MINUS SIGN}1')", "utf-8")
    # Borrowing pip saves the seconds that installing it takes.
    venv.create(clone / ".venv", symlinks=True)
    (clone / ".venv/bin/pip").touch(0o755)
    [packages] = clone.glob(".venv/lib/*/site-packages")
    (packages / "pip").symlink_to(Path(find_spec("pip").origin).parent)
    # As on Windows, file names are Unicode, while .pth files and piped output are GBK.
    windows = {"LOCPATH": str(tmp_path), "LC_ALL": "zh_CN.GBK", "PYTHONUTF8": "1"}
    environment = {**os.environ, **windows, "PYTHONPATH": ""}
    environment.pop("PYTHONIOENCODING", None)

    def run(*command, cwd=clone, **more):
        return subprocess.check_output(command, cwd=cwd, env=environment | more)

    assert run(sys.executable, "lab.py").decode().endswith("均值 \N{MINUS SIGN}1\n")
    where = run(clone / ".venv/bin/python", "-c", "import cmeans; print(cmeans.__file__)", cwd="/")
    assert where.decode().strip() == str(clone / "cmeans/__init__.py")
    assert run(sys.executable, "lab.py", PYTHONUTF8="0").decode("gbk") == "均值 \\u22121\n"
