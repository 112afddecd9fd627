import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "graphqa"
LAYERS = [
    *("errors", "files", "cache", "background", "workers"),
    *("language", "ccg", "graphs", "notation"),
    *("store", "grounding", "vocabulary", "evaluation", "learning"),
    *("teaching", "answering", "assessment", "server", "commands"),
]
"""Each may import only those before it."""
PARTS = sorted(path for path in PACKAGE.glob("[a-z]*") if any(path.glob("*.py")))
PARTS += sorted(PACKAGE.glob("[a-z]*.py"))


def imported(file):
    """The dotted names that a file imports, at its top or in a function."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", PARTS, ids=lambda part: part.stem)
def test_imports_point_one_way(part):
    allowed = LAYERS[: LAYERS.index(part.stem) + 1]
    for file in part.rglob("*.py") if part.is_dir() else [part]:
        for name in imported(file):
            top, *rest = name.split(".")
            assert top not in ("benchmarks", "kb", "tests"), f"{file} imports {name}"
            assert top != "graphqa" or rest[0] in allowed, f"{file} imports {name}"
