import ast
from pathlib import Path

import pytest

import helpers

PACKAGE = Path(helpers.__file__).parent
LAYERS = [
    "_core",
    "tables",
    "datasets scaling",
    "indexes",
    "clustering",
    "filling selection perturbation",
    "privacy",
    "study",
    "plots",
    "course report",
    "cli _compile",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
MODULES = [path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("*.py"))]


@pytest.mark.parametrize("module", [m for m in MODULES if m.name != "__init__.py"], ids=str)
def test_a_module_imports_only_from_those_before_it(module):
    level = LEVEL[module.with_suffix("").parts[0]]
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers"):
            assert node.module != "helpers", "import from the module that defines the name"
            assert LEVEL[node.module.split(".")[1]] <= level, node.module


def test_every_public_name_loads_and_no_module_shares_one():
    assert all(getattr(helpers, name).__doc__ for name in helpers.__all__)
    assert not {module.stem for module in MODULES} & set(helpers.__all__)
