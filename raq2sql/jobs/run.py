"""Run a query, and say why if it finds nothing."""

from typing import Any

from raq2sql.engine import running
from raq2sql.engine.survey import Survey
from raq2sql.engine.targets import Target
from raq2sql.language.plan import Plan
from raq2sql.output.results import Notice, Result


def run(plan: Plan, target: Target, engine: str = "duckdb", **options: Any) -> Result:
    """`options` are those of the engine's `run`."""
    return running.run(plan, target, engine, why_nothing=_why_nothing, **options)


def _why_nothing(plan: Plan, survey: Survey) -> list[Notice]:
    from raq2sql.jobs.explain.explaining import why_nothing  # Most runs need none of it.

    return why_nothing(plan, survey)
