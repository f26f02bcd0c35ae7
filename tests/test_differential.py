"""The compiled SQL against the reference executor, on generated pages and queries."""

import os
from random import Random

import generate
import pytest

from raq2sql import store as storage
from raq2sql.compiler import geometry as sql_geometry
from raq2sql.compiler.compiler import compile_plan, duckdb_sql
from raq2sql.compiler.optimiser import RULES
from raq2sql.compiler.readable import readable_sql
from raq2sql.engine.native import native_batches
from raq2sql.interpreter import geometry as native_geometry
from raq2sql.interpreter.executor import Executor
from raq2sql.language.checker import check
from raq2sql.model.scope import Scope

SEEDS = range(int(os.environ.get("RAQ2SQL_QUERIES", "200")))


@pytest.fixture(scope="module")
def database(store_of):
    store = store_of({f"page{seed}": generate.page(seed) for seed in range(10)})
    with storage.opened(store.path) as opened:
        yield opened


def reference_rows(database, plan):
    return [row for batch in native_batches(Executor(plan), database, Scope()) for row in batch]


def differences(database, seed):
    """With every rule, as run and as printed; with none; and with one alone or all but one, in turn."""
    plan = check(generate.query(seed), generate.PARAMETERS)
    expected, rule = reference_rows(database, plan), RULES[seed % len(RULES)]
    some = [rule] if Random(seed).random() < 0.5 else [each for each in RULES if each is not rule]
    for rules, is_printed in (
        (RULES, False),
        ((), False),
        (some, False),
        (RULES if seed % 3 else some, True),
    ):
        tree = compile_plan(plan, Scope(), rules, whole_boxes=is_printed)
        if (rows := database.rows(readable_sql(tree) if is_printed else duckdb_sql(tree))) != expected:
            odd = (
                [row for row in rows if row not in expected][:2],
                [row for row in expected if row not in rows][:2],
            )
            names = [each.__name__ for each in rules]
            yield f"{plan.text}\nrules {names}, printed {is_printed}: {len(rows)}, not {len(expected)}: {odd}"


@pytest.mark.parametrize("seed", SEEDS)
def test_engines_agree(database, seed):
    assert next(differences(database, seed), None) is None


@pytest.mark.parametrize("direction", ["right_of", "left_of", "above", "below"])
@pytest.mark.parametrize("anchors", ["*", 'text ~ "."'], ids=["phrases", "lead-ins"])
def test_every_stored_neighbour_is_what_a_search_finds(database, anchors, direction):
    query = (
        f"for a in Text({anchors}) let b := next Text(*) {direction} a let c := next Text(*) {direction} b"
    )
    plan = check(f"{query} return {{b: b, x: b.x1, y: b.y1, c: c}}")
    assert database.rows(duckdb_sql(compile_plan(plan, Scope()))) == reference_rows(database, plan)


def test_most_generated_queries_find_something(database):
    plans = [check(generate.query(seed), generate.PARAMETERS) for seed in range(40)]
    results = [database.rows(duckdb_sql(compile_plan(plan, Scope()))) for plan in plans]
    assert sum(any(row[-4] is not None for row in rows) for rows in results) > 20


@pytest.mark.parametrize("module", [native_geometry, sql_geometry])
def test_a_fault_in_either_engine_is_found(database, module, monkeypatch):
    monkeypatch.setattr(module, "_under", module._follows)
    assert any(next(differences(database, seed), None) for seed in range(200))
