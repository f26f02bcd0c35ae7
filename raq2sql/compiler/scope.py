"""The snapshots in a scope, as SQL."""

from datetime import datetime

from sqlglot import exp

from raq2sql.compiler import build
from raq2sql.compiler.build import Sql, column, constant
from raq2sql.model.scope import Scope


def select_snapshots(scope: Scope, *columns: str, failed_too: bool = False) -> exp.Select:
    where = [] if failed_too else [build.not_null(column("layout_id"))]
    if scope.pages:
        globs = [
            exp.Glob(this=column("page"), expression=constant(each))
            for each in scope.pages
            if {*each} & {*"*?["}
        ]
        where.append(build.either(build.one_of(column("page"), scope.pages), *globs))
    if scope.since:
        where.append(column("captured_at") >= _timestamp(scope.since))
    if scope.until:
        where.append(column("captured_at") <= _timestamp(scope.until))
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


def _timestamp(moment: datetime) -> Sql:
    return exp.Cast(this=constant(moment.isoformat(" ")), to=exp.DataType(this=exp.DataType.Type.TIMESTAMP))
