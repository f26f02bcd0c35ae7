"""The value beside every label, worked out once for each layout.

Most queries ask what stands to the right of a label. `label_values` holds the answer for each text of a page,
as the compiler's own SQL gives it, so such a query scans a small table and joins no boxes. A layout that is not
in `cached_layouts` is still answered, in the general way.
"""

from pathlib import Path

from raq2sql import storage
from raq2sql.language.checker import check
from raq2sql.language.plan import Leads, Plan
from raq2sql.optimiser import RULES, Rule, optimise, read_label_cache
from raq2sql.sql import build
from raq2sql.sql.compiler import Compiler, duckdb_sql
from raq2sql.sql.stages import LAYOUT
from raq2sql.survey import Survey
from raq2sql.targets import macros

_EVERY_LABEL = """
for label in Text(*)
let next := next Text(*) right_of label
let nearest := nearest Text(*) right_of label
return label, next, nearest
"""
# Each phrase is compared with all those in line with it, so pages with longer lines are left out.
_LONGEST_LINE = 200
_LAYOUTS_A_TURN = 500


def rules_for(plan: Plan, survey: Survey, rules: tuple[Rule, ...] = RULES) -> tuple[Rule, ...]:
    """The usual rules gain the one that reads the cache, where it helps and covers the scope."""
    if rules != RULES or not optimise(plan, [read_label_cache]).cached:
        return rules
    uncovered = (
        f"FROM ({survey.attempts}) ANTI JOIN cached_layouts USING (layout_id) WHERE error IS NULL LIMIT 1"
    )
    return rules if survey.database.rows(uncovered) else (read_label_cache, *rules)


def refresh(path: Path) -> None:
    """Cover the layouts that are new. If the store is busy, the next call does."""
    storage.update(
        path,
        macros,
        "SELECT layout_id FROM layouts ANTI JOIN cached_layouts USING (layout_id)",
        filling_sql,
        _LAYOUTS_A_TURN,
    )


def filling_sql(low: int, high: int) -> str:
    plan = check(_EVERY_LABEL)
    label, beside, nearest = (step.variable for step in plan.steps)
    label.leads = Leads.EITHER  # as it would be if a query named its text
    compiler = Compiler(optimise(plan), build.select(build.table("filling")), (low, high))
    rows = compiler.rows()
    columns = [rows(LAYOUT), rows((label, "text_key")), rows((label, "phrase_id"))]
    columns += [rows((box, name)) for box in (beside, nearest) for name in ("phrase_id", "text", "lang")]
    pairs = duckdb_sql(compiler.statement.ending_in(build.select(rows.table(), columns=columns)))
    return f"""
        CREATE OR REPLACE TEMP TABLE filling AS
        SELECT layout_id FROM layouts ANTI JOIN cached_layouts USING (layout_id)
        WHERE layout_id BETWEEN {low} AND {high} AND layout_id NOT IN (
            SELECT layout_id FROM readings WHERE layout_id BETWEEN {low} AND {high}
            GROUP BY layout_id, line HAVING count(*) > {_LONGEST_LINE}
        );
        INSERT INTO label_values
        WITH firsts AS (
            FROM ({pairs}) QUALIFY row_number() OVER (PARTITION BY layout_id, label_text_key ORDER BY label_phrase_id) = 1
        )
        SELECT layout_id, label_text_key, true, next_phrase_id IS NOT DISTINCT FROM nearest_phrase_id,
            next_phrase_id, next_text, next_lang
        FROM firsts WHERE next_phrase_id IS NOT NULL
        UNION ALL
        SELECT layout_id, label_text_key, false, true, nearest_phrase_id, nearest_text, nearest_lang
        FROM firsts WHERE nearest_phrase_id IS NOT NULL AND nearest_phrase_id IS DISTINCT FROM next_phrase_id
        ORDER BY 1, 2;
        INSERT INTO cached_layouts FROM filling ORDER BY layout_id
    """
