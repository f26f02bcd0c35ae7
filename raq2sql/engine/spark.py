"""Run a query on Apache Spark. The only part that imports pyspark."""

import os
import re
import shutil
import warnings
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from raq2sql import store
from raq2sql.compiler.compiler import compile_plan
from raq2sql.compiler.optimiser import RULES, Optimisation, search_near_first, sort_snapshots_first
from raq2sql.compiler.spark import COPY_NUMBER, cut_out_stages, spark_sql, tables_read
from raq2sql.compiler.statements import rows_in_scope
from raq2sql.engine.targets import Target
from raq2sql.language.plan import Plan
from raq2sql.language.queries import Parameters, Query, load_plan
from raq2sql.model.errors import Error, InputError
from raq2sql.model.scope import Moment, Scope
from raq2sql.output import Batch

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_NO_LOG = "rootLogger = off, none\nappender.none.type = Null\nappender.none.name = none\n"
# With this on, Spark's planner restates a condition for every subset of the columns that a stage renames,
# and runs out of memory. It changes no query's rows.
_INFERENCE = "spark.sql.constraintPropagation.enabled"
# Under other values, the same SQL would give other rows.
_NEEDED_SETTINGS = {
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.parquet.binaryAsString": "false",
    "spark.sql.parquet.inferTimestampNTZ.enabled": "true",
}


def dataframe(
    session: "SparkSession",
    query: Query,
    source: str | os.PathLike[str],
    *,
    params: Parameters = None,
    all: bool = False,
    page: str | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
) -> "DataFrame":
    """A query's rows on your own session.

    `source` is an exported folder, as a path or any address that the session can read, or a store's file.
    This turns off the session's constraint propagation, which only affects planning.
    """
    plan, scope = load_plan(query, params), Scope.of(all, page, since, until)
    if "://" in str(source):
        return _dataframe(session, plan, scope, str(source).rstrip("/"))
    with store.opened(source) as database:
        if not store.is_current_export(folder := Path(source).expanduser()):
            folder = Path(mkdtemp(prefix="raq2sql-"))
            # What is derived from the DataFrame reads these files too, so they last as long as the session.
            weakref.finalize(session, shutil.rmtree, folder, ignore_errors=True)
            _copy_scope(session, database, scope, folder)
    return _dataframe(session, plan, scope, _as_pattern(folder))


def batches(
    plan: Plan, target: Target, database: store.Database, rules: Iterable[Optimisation], master: str | None
) -> Iterator[Batch]:
    """The rows for a target, which is open as `database`."""
    sql(plan, target.scope, rules)  # what Spark can't run is refused before Java starts
    exported = target.path if target.path and store.is_current_export(target.path) else None
    if not exported:
        _require_local(master)
    spark = session(master)
    with TemporaryDirectory(prefix="raq2sql-") as scratch, _explained():
        folder = exported or _copy_scope(spark, database, target.scope, Path(scratch))
        frame = _dataframe(spark, plan, target.scope, _as_pattern(folder), rules)
        rows = frame.toLocalIterator(prefetchPartitions=True)
        while batch := [*map(tuple, islice(rows, 2048))]:
            yield batch


def sql(plan: Plan, scope: Scope, rules: Iterable[Optimisation] = RULES) -> str:
    return f"-- SET {_INFERENCE} = false;\n{spark_sql(compile_plan(plan, scope, _for_spark(rules)))}"


def _for_spark(rules: Iterable[Optimisation]) -> list[Optimisation]:
    """Searching in rounds would cost a shuffle for each, and numbering all snapshots needs one machine."""
    return [each for each in rules if each not in (search_near_first, sort_snapshots_first)]


def session(master: str | None = None) -> "SparkSession":
    """The session that this process has, or else a new one, which is local unless `master` says otherwise."""
    if not find_spec("pyspark"):
        raise InputError(
            "the Spark engine needs pyspark", "pip install 'raq2sql[spark]', and Java 17 or later"
        )
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        raise InputError("the Spark engine needs Java 17 or later", "install it, or point JAVA_HOME to it")
    from pyspark.sql import SparkSession

    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we use none with it
    if running := SparkSession.getActiveSession():
        if master and master != (theirs := running.conf.get("spark.master", None)):
            raise InputError(f"this process already runs Spark on {theirs}", "stop that session first")
        return running
    builder = SparkSession.builder.appName("raq2sql").master(master or "local[*]")
    builder.config("spark.ui.showConsoleProgress", "false")
    with TemporaryDirectory(prefix="raq2sql-") as scratch, _explained("can't start Spark"):
        builder.config("spark.sql.warehouse.dir", Path(scratch).as_uri())  # not in the working folder
        if not _is_local(master):
            return builder.getOrCreate()
        # On one machine, Spark needs no port on the network, and its log says nothing that its errors don't.
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        (quiet := Path(scratch, "log4j2.properties")).write_text(_NO_LOG)
        settings: dict[str, Any] = {
            "spark.driver.extraJavaOptions": f"-Dlog4j2.configurationFile={quiet.as_uri()}",
            "spark.driver.memory": "4g",
            "spark.sql.shuffle.partitions": 2 * (os.cpu_count() or 1),
            "spark.ui.enabled": "false",
            # Each broadcast table takes a whole page, and Spark keeps the text of its last plans.
            "spark.buffer.pageSize": "1m",
            "spark.sql.ui.retainedExecutions": 1,
            "spark.sql.maxPlanStringLength": 10_000,
        }
        return builder.config(map=settings).getOrCreate()


def _is_local(master: str | None) -> bool:
    return master is None or bool(re.fullmatch(r"local(-cluster)?(\[.*\])?", master))


def _require_local(master: str | None) -> None:
    if not _is_local(master):
        hint = "export to a folder that every machine can read, and query that"
        raise InputError(f"the machines of {master} can't read snapshots that are only on this one", hint)


def _copy_scope(spark: "SparkSession", database: store.Database, scope: Scope, folder: Path) -> Path:
    _require_local(spark.conf.get("spark.master", None))
    store.write_parquet(database, folder, rows_in_scope(scope))
    return folder


def _as_pattern(folder: Path) -> str:
    return "file://" + re.sub(r"[\\*?\[\]{},^]", r"\\\g<0>", folder.resolve().as_posix())


def _dataframe(
    spark: "SparkSession", plan: Plan, scope: Scope, folder: str, rules: Iterable[Optimisation] = RULES
) -> "DataFrame":
    tree = compile_plan(plan, scope, _for_spark(rules))
    stages, last = cut_out_stages(tree)
    with _explained():
        for name, needed in _NEEDED_SETTINGS.items():
            if str(spark.conf.get(name)).lower() != needed:
                raise InputError(f"raq2sql needs the Spark setting {name} to be {needed}")
        spark.conf.set(_INFERENCE, "false")
        tables = _read(spark, folder, tables_read(tree))
        for name, stage in stages.items():
            tables[name] = _query(spark, stage, tables).localCheckpoint(eager=False)
            # Spark Connect drops a checkpoint with its Python object, which the result does not hold.
            if ".connect." in type(spark).__module__:
                vars(spark).setdefault("_raq2sql_stages", []).append(tables[name])
        return _query(spark, last, tables)


def _query(spark: "SparkSession", tree: exp.Query, tables: dict[str, "DataFrame"]) -> "DataFrame":
    """The tables go as arguments. Spark Connect looks a view up only when the rows are asked for."""
    mark = f"raq2sql_{os.urandom(8).hex()}_"
    written = spark_sql(tree, {name: mark + name for name in tables}).replace("{", "{{").replace("}", "}}")
    used: dict[str, Any] = {
        name: tables[name.removeprefix(mark)] for name in re.findall(rf"{mark}\w+", written)
    }
    return spark.sql(re.sub(rf"{mark}\w+", r"{\g<0>}", written), **used)


def _read(spark: "SparkSession", folder: str, wanted: Iterable[str]) -> dict[str, "DataFrame"]:
    # Snapshots are listed first, since an export that is running writes them last.
    tables = {table: spark.read.parquet(f"{folder}/{table}") for table in ("snapshots", *wanted)}
    names = {table: {file.rpartition("/")[2] for file in rows.inputFiles()} for table, rows in tables.items()}
    store.require_current(
        names["snapshots"], folder, lambda: [row[0] for row in spark.read.text(f"{folder}/rules").collect()]
    )
    for table in tables:
        if missing := names["snapshots"] - names[table]:
            raise InputError(f"the export in {folder} is not whole: {table}/{min(missing)} is missing")
    if len(names["snapshots"]) > 1:  # folders exported apart and then copied together may repeat a snapshot
        tables["snapshots"] = tables["snapshots"].selectExpr("*", COPY_NUMBER).where("copy = 1").drop("copy")
    return tables


@contextmanager
def _explained(failure: str = "Spark failed") -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        cause = str(getattr(error, "java_exception", error))
        raise Error(f"{failure}: {cause.strip().splitlines()[0][:500]}") from error
