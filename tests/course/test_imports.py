"""Students copy what the chapters do, so the chapters use only names that will keep working."""

import ast
import re
from importlib import import_module
from pathlib import Path

from tests.public import public_names

ROOT = Path(__file__).parents[2]
MODULES = re.findall(r"automodule:: (\S+)", (ROOT / "book/api.md").read_text("utf-8"))


def undocumented(code):
    """The names of the package that `code` imports or spells out, and the API page lacks."""
    nodes, imported = list(ast.walk(ast.parse(code))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
    used = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute):
            first, _, rest = ast.unparse(node).partition(".")
            if (name := f"{imported.get(first)}.{rest}").rpartition(".")[0] in MODULES:
                used.add(name)
    public = {f"{m}.{name}" for m in MODULES for name in public_names(import_module(m))}
    return {name for name in used - public - set(MODULES) if name.startswith("strucpal_lite")}


def test_a_private_name_is_found():
    code = """
import strucpal_lite as sp
from strucpal_lite.gain import outcomes
sp.McPAL, sp.paper.table, sp.paper.studies
"""
    assert undocumented(code) == {"strucpal_lite.gain.outcomes", "strucpal_lite.paper.studies"}


def test_a_chapter_uses_only_documented_names(chapter):
    cells = [cell.source for cell in chapter.cells if cell.cell_type == "code"]
    assert undocumented("\n".join(cells)) == set()
