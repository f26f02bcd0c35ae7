"""The value beside every label, worked out once for each layout.

Most queries ask what stands to the right of a label. `label_values` holds the answer for each text of a
page, as the compiler's own SQL gives it, so such a query scans a small table and joins no boxes. Layouts that
it does not cover are still answered, in the general way.
"""

from collections.abc import Callable

from raq2sql.compiler import build
from raq2sql.compiler.compiler import Compiler, duckdb_sql
from raq2sql.compiler.optimiser import RULES, Rule, optimise, read_label_cache
from raq2sql.compiler.stages import LAYOUT
from raq2sql.language.checker import check
from raq2sql.language.plan import Leads, Plan
from raq2sql.store import Database

_EVERY_LABEL = """
for label in Text(*)
let next := next Text(*) right_of label
let nearest := nearest Text(*) right_of label
return label, next, nearest
"""
# Each phrase is compared with all those in line with it, so pages with longer lines are left out.
_LONGEST_LINE = 200


def rules_for(plan: Plan, database: Database, layouts: Callable[[], str]) -> tuple[Rule, ...]:
    """The usual rules, and the one that reads the cache if that helps and covers a query's layout_ids."""
    if not optimise(plan, [read_label_cache]).cached:
        return RULES
    covered = "SELECT layout_id FROM cached_layouts WHERE is_covered"
    uncovered = database.rows(f"FROM ({layouts()}) ANTI JOIN ({covered}) USING (layout_id) LIMIT 1")
    return RULES if uncovered else (read_label_cache, *RULES)


def _every_pair(low: int, high: int) -> str:
    plan = check(_EVERY_LABEL)
    label, beside, nearest = (step.variable for step in plan.steps)
    label.leads = Leads.EITHER  # as it would be if a query named its text
    covered = build.select(build.table("filling"), where=[build.column("is_covered")])
    compiler = Compiler(optimise(plan), covered, (low, high))
    rows = compiler.rows()
    columns = [rows(LAYOUT), rows((label, "text_key")), rows((label, "phrase_id"))]
    columns += [rows((box, name)) for box in (beside, nearest) for name in ("phrase_id", "text", "lang")]
    return duckdb_sql(compiler.statement.ending_in(build.select(rows.table(), columns=columns)))


def filling_sql(low: int, high: int) -> str:
    """Cover the layouts in a range that are new. Rows go in by label, so that a scan skips most of them."""
    in_range = f"layout_id BETWEEN {low} AND {high}"
    return f"""
        CREATE OR REPLACE TEMP TABLE filling AS
        SELECT layout_id, layout_id NOT IN (
            SELECT layout_id FROM readings WHERE {in_range}
            GROUP BY layout_id, line HAVING count(*) > {_LONGEST_LINE}
        ) AS is_covered
        FROM layouts ANTI JOIN cached_layouts USING (layout_id) WHERE {in_range};

        INSERT INTO label_values
        WITH firsts AS (
            FROM ({_every_pair(low, high)})
            QUALIFY row_number() OVER (PARTITION BY layout_id, label_text_key ORDER BY label_phrase_id) = 1
        )
        SELECT layout_id, label_text_key, true, next_phrase_id IS NOT DISTINCT FROM nearest_phrase_id,
            next_phrase_id, next_text, next_lang
        FROM firsts WHERE next_phrase_id IS NOT NULL
        UNION ALL
        SELECT layout_id, label_text_key, false, true, nearest_phrase_id, nearest_text, nearest_lang
        FROM firsts WHERE nearest_phrase_id IS NOT NULL AND nearest_phrase_id IS DISTINCT FROM next_phrase_id
        ORDER BY 2, 1;

        INSERT INTO cached_layouts FROM filling ORDER BY layout_id
    """
