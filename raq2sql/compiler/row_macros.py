"""The macros that the SQL from `compile` calls. They take rows of the store's own tables."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from raq2sql.compiler import bands, geometry
from raq2sql.compiler.build import Sql, column
from raq2sql.compiler.compiler import duckdb_sql
from raq2sql.compiler.expressions import divides
from raq2sql.compiler.lookups import label_rank
from raq2sql.compiler.stages import Box
from raq2sql.language.plan import Direction
from raq2sql.language.sources import Source


def row_macros() -> Iterator[str]:
    def row(name: str, source: Source = Source.TEXT) -> Box:
        return Box(source, partial(column, table=name))

    box, anchor, extent = row("box"), row("anchor"), ("top", "bottom")
    bodies: dict[str, Sql] = {
        "seen_together(box, anchor)": geometry.seen_together(box, anchor),
        "divides_line(anchor, box)": divides(anchor, box),
        "band_of(top, bottom)": bands.band_of_extent(*map(column, extent)),
        "bands_near(top, bottom)": bands.bands_near(*map(column, extent)),
        "label_rank(answer, sought, its_stem)": label_rank(
            partial(column, table="answer"), partial(column, "sought"), column("its_stem")
        ),
    }
    for direction in get_args(Direction):
        other = row("anchor", Source.RECORD) if direction == "inside" else anchor
        name = geometry.macro_for(box.source, direction, other.source)
        bodies[f"{name}(box, anchor)"] = geometry.placed(box, direction, other, None)
    return (f"{head} AS {duckdb_sql(body)}" for head, body in bodies.items())
