"""The snapshots in a scope, as SQL."""

from datetime import datetime

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant
from raq2sql.model.scope import Scope


def select_snapshots(scope: Scope, *columns: str, failed_too: bool = False) -> exp.Select:
    where = [] if failed_too else [build.not_null(column("layout_id"))]
    if scope.pages:
        where.append(_is_chosen_page(scope))
    if scope.since:
        where.append(column("captured_at") >= _timestamp(scope.since))
    if scope.until:
        where.append(column("captured_at") <= _timestamp(scope.until))
    if scope.before:
        where.append(column("captured_at") < _timestamp(scope.before))
    if scope.snapshots is not None:
        where.append(build.one_of(column("snapshot_id"), scope.snapshots) if scope.snapshots else exp.false())
    newest = [build.descending(column("captured_at")), build.descending(column("snapshot_id"))]
    latest = None if scope.all else build.is_first([column("page")], newest)
    return build.select(
        build.table("snapshots"),
        columns=[exp.Star() if name == "*" else column(name) for name in columns],
        where=where,
        qualify=latest,
    )


def _is_chosen_page(scope: Scope) -> Sql:
    """Whether a name is exact depends on what is stored, so the SQL finds that out wherever it runs."""
    choices = [build.equal(column("page"), name) for name in scope.pages]
    if scope.globs:
        choices.append(
            build.either(*(exp.Glob(this=column("page"), expression=constant(glob)) for glob in scope.globs))
        )
    *earlier, last = choices
    return build.case([(_is_stored(each.copy()), each) for each in earlier], last) if earlier else last


def _is_stored(condition: Sql) -> Sql:
    count = build.select(build.table("snapshots"), columns=[exp.Count(this=exp.Star())], where=[condition])
    return exp.Subquery(this=count) > constant(0)


def _timestamp(moment: datetime) -> Sql:
    return exp.Cast(this=constant(moment.isoformat(" ")), to=exp.DataType(this=exp.DataType.Type.TIMESTAMP))
