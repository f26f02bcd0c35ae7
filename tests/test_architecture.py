"""The rule about the tree that `lint-imports` can't check."""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "raq2sql"
SQL = re.compile(r"\b(SELECT|FROM|WHERE|JOIN|LIMIT|(ORDER|GROUP) BY|INSERT INTO|CREATE (TABLE|VIEW)) ")


def writes_sql(file):
    """Docstrings don't count, as the commands' help shows SQL."""
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return any(
        isinstance(node, ast.Constant) and node not in docstrings and SQL.search(str(node.value))
        for node in nodes
    )


def test_only_the_compiler_and_the_store_write_sql():
    writers = [file.relative_to(SOURCE) for file in SOURCE.rglob("*.py") if writes_sql(file)]
    assert Path("compiler/statements.py") in writers
    assert [str(file) for file in writers if file.parts[0] not in ("compiler", "store")] == []
