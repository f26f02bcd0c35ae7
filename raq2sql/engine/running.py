"""Run a plan on a target, and tell which pages gave no answer for today."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from raq2sql.compiler.compiler import SNAPSHOT_FIELDS, column_types
from raq2sql.compiler.optimiser import RULES, Optimisation
from raq2sql.engine.survey import Survey, surveyed
from raq2sql.engine.targets import Target
from raq2sql.language.plan import Call, Plan, free_variables, walk
from raq2sql.model.errors import InputError, PageWarning
from raq2sql.output import Batch
from raq2sql.output.results import Notice, Result

if TYPE_CHECKING:
    import pyarrow


ENGINES = ("duckdb", "native", "spark")

Diagnosis = Callable[[Plan, Survey], list[Notice]]


def columns_of(plan: Plan) -> tuple[list[str], list[str]]:
    """The names and SQL types of its rows."""
    return [*plan.fields, *SNAPSHOT_FIELDS], [*column_types(plan).values(), "VARCHAR", "VARCHAR", "TIMESTAMP"]


def run(
    plan: Plan,
    target: Target,
    engine: str = "duckdb",
    rules: Iterable[Optimisation] = RULES,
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


def _may_hide_a_null(plan: Plan) -> bool:
    """A lookup's null does not show in the rows if a test, a place, `coalesce` or `otherwise` meets it."""
    hiding = [[step.tests, step.sides, step.variable.filters] for step in plan.steps]
    fallbacks = [
        each for each in walk([*plan.fields.values()]) if isinstance(each, Call) and each.name == "coalesce"
    ]
    return bool(plan.otherwise) or any(each.lookup for each in free_variables([hiding, fallbacks]))


@dataclass
class _Running:
    plan: Plan
    target: Target
    engine: str
    rules: tuple[Optimisation, ...]
    warn: bool
    master: str | None
    why_nothing: Diagnosis | None
    notices: list[Notice] = field(default_factory=list)

    def batches(self) -> Iterator[Batch]:
        width, answered, has_nulls = len(self.plan.fields), set[str](), False
        empty: tuple[Any, ...] = tuple(
            [] if kind.startswith("list") else None for kind in self.plan.types.values()
        )
        with surveyed(self.target) as survey:
            for batch in self._batches(survey):
                answered.update([row[-2] for row in batch if row[:width] != empty])
                has_nulls = has_nulls or any(None in row for row in batch)
                yield batch
            self._finish(survey, answered, has_nulls)

    def arrow(self) -> "pyarrow.RecordBatchReader":
        import pyarrow

        parts = self._arrow_parts()
        return pyarrow.RecordBatchReader.from_batches(next(parts), parts)

    def _arrow_parts(self) -> Iterator[Any]:
        """The schema, and then the batches."""
        from functools import reduce

        from pyarrow import compute, types

        def is_filled(column: Any) -> Any:
            is_list = types.is_list(column.type)
            return compute.greater(compute.list_value_length(column), 0) if is_list else column.is_valid()

        answered, has_nulls = set[str](), False
        with surveyed(self.target) as survey:
            reader = survey.database.stream(survey.compile(self.plan, self.rules)).arrow()
            yield reader.schema
            for batch in reader:
                filled = reduce(compute.or_, (is_filled(batch[name]) for name in self.plan.fields))
                snapshots = batch["_snapshot"].filter(filled) if filled.false_count else batch["_snapshot"]
                answered.update(compute.run_end_encode(snapshots).values.to_pylist())
                has_nulls = has_nulls or any(column.null_count for column in batch.columns)
                yield batch
            self._finish(survey, answered, has_nulls)

    def _batches(self, survey: Survey) -> Iterator[Batch]:
        database = survey.database
        if self.engine == "spark":
            from raq2sql.engine import spark

            return spark.batches(self.plan, self.target, database, self.rules, self.master)
        if self.engine == "native":
            from raq2sql.engine.native import native_batches
            from raq2sql.interpreter.executor import Executor

            return native_batches(Executor(self.plan), database, self.target.scope)
        return database.stream(survey.compile(self.plan, self.rules)).batches()

    def _finish(self, survey: Survey, answered: set[str], has_nulls: bool) -> None:
        self.notices[:] = chain(survey.troubles(), survey.unanswered(answered, self.plan))
        if has_nulls or _may_hide_a_null(self.plan):
            self.notices += survey.doubts(self.plan)
        if survey.count and not answered and self.why_nothing:
            self.notices += self.why_nothing(self.plan, survey)
        if self.warn:
            warn_of_failures(self.notices)
