"""No modules import each other in a circle, and no two classes share a name."""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def trees():
    """The syntax tree of each module, by its dotted name."""
    found = {}
    for path in sorted(ROOT.glob("cmeans/**/*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        found[name] = ast.parse(path.read_text("utf-8"))
    return found


def imported(tree, modules):
    """What a module imports, also inside functions. Ruff allows no relative imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                yield name if name in modules else node.module


def in_circles(trees):
    """The modules that come back to themselves by following imports."""
    imports = {name: set(imported(tree, trees)) & trees.keys() for name, tree in trees.items()}
    for name in imports:
        reached, ahead = set(), set(imports[name])
        while ahead:
            reached |= ahead
            ahead = set().union(*(imports[module] for module in ahead)) - reached
        if name in reached:
            yield name


def shared_class_names(trees):
    homes = defaultdict(list)
    for module, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(module)
    return {name: modules for name, modules in homes.items() if len(modules) > 1}


def test_no_modules_import_each_other_in_a_circle(trees):
    assert list(in_circles(trees)) == []


def test_no_page_begins_with_a_module_that_the_package_itself_imports(trees):
    """Python would lock that module first, while another visitor's page holds the package."""
    early, ahead = set(), {"cmeans"}
    while ahead:
        early |= ahead
        # Imports inside a function or a condition do not run with the package's.
        tops = [node for name in ahead for node in trees[name].body if hasattr(node, "names")]
        ahead = {name for node in tops for name in imported(node, trees)} & trees.keys() - early
    early |= {name.rpartition(".")[0] for name in early}
    for page in [ROOT / "app.py", *ROOT.glob("pages/*.py")]:
        names = imported(ast.parse(page.read_text("utf-8")), trees)
        first = next(name for name in names if name.startswith("cmeans"))
        assert first == "cmeans" or first not in early, page.name


def test_no_two_classes_share_a_name(trees):
    assert shared_class_names(trees) == {}


def test_a_circle_through_a_function_and_a_repeated_class_are_found():
    sources = {
        "p": "from p.a import A",
        "p.a": "from p import b\nclass A: ...",
        "p.b": "import p.c\nclass B: ...",
        "p.c": "def late():\n    from p.a import A\n    class B: ...",
    }
    sample = {name: ast.parse(code) for name, code in sources.items()}
    assert list(in_circles(sample)) == ["p.a", "p.b", "p.c"]
    assert shared_class_names(sample) == {"B": ["p.b", "p.c"]}


def test_all_of_scipy_and_scikit_learn_that_is_used_is_loaded_before_the_first_page(trees):
    """Or two visitors' threads might import it at once, and one would find it half made."""
    names = {name for tree in trees.values() for name in imported(tree, trees)}
    used = {name for name in names if name.startswith(("scipy", "sklearn"))}
    program = "import sys; from cmeans.ui.runtime import startup; startup.load_libraries(); "
    command = [sys.executable, "-c", program + "print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "scipy.spatial.distance" in used
    assert used <= set(loaded.split())
