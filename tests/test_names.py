"""One name means one type, wherever it is read."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import logreg_gui

PACKAGE = Path(logreg_gui.__file__).parent


def type_names(module):
    """Classes and aliases. A type variable is no type, and belongs to its module alone."""
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign) and not isinstance(node.value, ast.Call):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            if re.fullmatch(r"_?[A-Z][a-z]\w*", name):
                yield name


def test_no_two_types_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for name in type_names(ast.parse(path.read_text(encoding="utf-8"))):
            homes[name].append(str(path.relative_to(PACKAGE)))
    assert {"Problem", "Floats"} <= homes.keys()
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
