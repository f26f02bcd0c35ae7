"""Run a plan on a target, and tell which pages gave no answer for today."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from raq2sql.compiler.compiler import SNAPSHOT_FIELDS
from raq2sql.compiler.optimiser import RULES, Rule
from raq2sql.engine.survey import Survey, snapshots_in, surveyed
from raq2sql.engine.targets import Target
from raq2sql.language.plan import Plan, Property, Value, type_of
from raq2sql.model.errors import InputError, PageWarning
from raq2sql.model.scope import Scope
from raq2sql.output import Batch
from raq2sql.output.results import Notice, Result

if TYPE_CHECKING:
    import pyarrow

    from raq2sql.interpreter.executor import Executor

ENGINES = ("duckdb", "native", "spark")

Diagnosis = Callable[[Plan, Survey], list[Notice]]


def columns_of(plan: Plan) -> tuple[list[str], list[str]]:
    """The names and SQL types of its rows."""
    types = [*map(_sql_type, plan.fields.values()), "VARCHAR", "VARCHAR", "TIMESTAMP"]
    return [*plan.fields, *SNAPSHOT_FIELDS], types


def _sql_type(value: Value) -> str:
    if type_of(value) == "number":
        return "INTEGER" if isinstance(value, Property) and value.name != "font_size" else "DOUBLE"
    return "BOOLEAN" if type_of(value) == "boolean" else "VARCHAR"


def native_batches(executor: "Executor", scope: Scope) -> Iterator[Batch]:
    latest: tuple[int | None, Batch] = (None, [])
    for layout_id, *provenance in snapshots_in(executor.database, scope):
        if layout_id != latest[0]:
            latest = layout_id, executor.rows(executor.load(layout_id))
        if latest[1]:
            yield [(*row, *provenance) for row in latest[1]]


def run(
    plan: Plan,
    target: Target,
    engine: str = "duckdb",
    rules: Iterable[Rule] = RULES,
    warn: bool = False,
    master: str | None = None,
    why_nothing: Diagnosis | None = None,
) -> Result:
    """With `warn`, a failed page raises a Python warning as well as a notice.

    `why_nothing` adds its notices if no page gives a value.
    """
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine!r}", f"the engines are {', '.join(ENGINES)}")
    if master and engine != "spark":
        raise InputError("a master is where Spark runs, so it needs the engine spark")
    running = _Running(plan, target, engine, tuple(rules), warn, master, why_nothing)
    return Result(
        *columns_of(plan), running.batches, running.arrow if engine == "duckdb" else None, running.notices
    )


def warn_of_failures(notices: list[Notice]) -> None:
    if failed := [str(notice) for notice in notices if notice.failed]:
        more = f" (and {len(failed) - 3} more, in .notices)" if len(failed) > 3 else ""
        warnings.warn("; ".join(failed[:3]) + more, PageWarning, stacklevel=2)


@dataclass
class _Running:
    plan: Plan
    target: Target
    engine: str
    rules: tuple[Rule, ...]
    warn: bool
    master: str | None
    why_nothing: Diagnosis | None
    notices: list[Notice] = field(default_factory=list)

    def batches(self) -> Iterator[Batch]:
        width = len(self.plan.fields)
        nulls, answered = (None,) * width, set[str]()
        with surveyed(self.target) as survey:
            for batch in self._batches(survey):
                answered.update([row[-2] for row in batch if row[0] is not None or row[:width] != nulls])
                yield batch
            self._finish(survey, answered)

    def arrow(self) -> "pyarrow.RecordBatchReader":
        import pyarrow

        parts = self._arrow_parts()
        return pyarrow.RecordBatchReader.from_batches(next(parts), parts)

    def _arrow_parts(self) -> Iterator[Any]:
        """The schema, and then the batches."""
        from functools import reduce

        from pyarrow import compute

        answered: set[str] = set()
        with surveyed(self.target) as survey:
            reader = survey.database.stream(survey.compile(self.plan, self.rules)).arrow()
            yield reader.schema
            for batch in reader:
                filled = reduce(compute.or_, (batch[name].is_valid() for name in self.plan.fields))
                answered.update(batch["_snapshot"].filter(filled).unique().to_pylist())
                yield batch
            self._finish(survey, answered)

    def _batches(self, survey: Survey) -> Iterator[Batch]:
        database = survey.database
        if self.engine == "spark":
            from raq2sql.engine import spark

            return spark.batches(self.plan, self.target, database, self.rules, self.master)
        if self.engine == "native":
            from raq2sql.interpreter.executor import Executor

            return native_batches(Executor(self.plan, database), self.target.scope)
        return database.stream(survey.compile(self.plan, self.rules)).batches()

    def _finish(self, survey: Survey, answered: set[str]) -> None:
        self.notices[:] = chain(survey.troubles(), survey.unanswered(answered, bool(self.plan.keys)))
        if survey.count and not answered and self.why_nothing:
            self.notices += self.why_nothing(self.plan, survey)
        if self.warn:
            warn_of_failures(self.notices)
