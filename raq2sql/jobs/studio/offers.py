"""What a page offers with no query: its fields, tables, lists and sections, and a query for each."""

from contextlib import nullcontext
from typing import Any

from raq2sql.engine.targets import Target
from raq2sql.jobs.show.sheets import Sheet
from raq2sql.jobs.structure import Structure
from raq2sql.jobs.studio.editing import field_name
from raq2sql.language.plan import Call, HasLabel, Lookup, Property, Step, Value, Variable
from raq2sql.language.printer import looked_up, query_text
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError
from raq2sql.model.folding import fold
from raq2sql.model.scope import Scope
from raq2sql.model.wording import counted, printable, shortened
from raq2sql.store import Database, contents
from raq2sql.store.contents import StyledBox
from raq2sql.store.outlines import ListOutline, TableOutline, outlines

_MOST_FIELDS = 100
_LONGEST = 120


def listed(database: Database, layout_id: int) -> list[dict[str, Any]]:
    tables = outlines(database, TableOutline, str(layout_id))[layout_id]
    lists = outlines(database, ListOutline, str(layout_id))[layout_id]
    main = {each.list_id for each in lists if each.main}
    in_tables = {each.list_id for each in tables}

    def offer(kind: str, number: int, title: str, detail: str | None, size: str = "") -> dict[str, Any]:
        title, detail = (printable(shortened(each or "", _LONGEST)) for each in (title, detail))
        return {"kind": kind, "number": number, "title": title, "detail": detail, "size": size}

    return [
        *(
            offer("field", each.number, each.style["label"], each.text)
            for each in contents.own_fields(database, layout_id)
        ),
        *(
            offer(
                "table",
                each.table_id,
                each.title or f"Table {each.table_id}",
                " · ".join(filter(None, each.headings)),
                counted(each.row_count, "row"),
            )
            | {"main": each.list_id in main}
            for each in tables
            if each.row_count
        ),
        *(
            offer(
                "list",
                each.list_id,
                each.heading or ("The main list" if each.main else f"List {each.list_id}"),
                each.first_text,
                counted(each.size, "item"),
            )
            | {"main": each.main}
            for each in sorted(
                lists, key=lambda each: (not each.main, -each.size * len(each.first_text or ""))
            )
            if each.list_id not in in_tables
        ),
        *(
            offer("section", each.number, each.style["heading"], each.text)
            for each in contents.sections(database, layout_id)
        ),
    ]


def query(database: Database, sheet: Sheet, kind: str, number: int) -> str:
    if kind == "fields":
        return _fields_query(contents.own_fields(database, sheet.layout_id))
    if kind == "section":
        return _section_query(contents.sections(database, sheet.layout_id), number)
    structure = Structure(
        Target(lambda: nullcontext(database), Scope(all=True, snapshots=(sheet.snapshot_id,)))
    )
    if kind == "table":
        return structure.table(number, None, links=False, numbers=False).query
    lists = outlines(database, ListOutline, str(sheet.layout_id))[sheet.layout_id]
    is_main = any(each.main and each.list_id == number for each in lists)
    return structure.records(None if is_main else number).query


def _fields_query(fields: list[StyledBox]) -> str:
    values: dict[str, Value] = {}
    by_label = {fold(each.style["label"]): each for each in fields}
    # `field` is null where two values claim a label, so such a page gets a row for each value.
    is_ambiguous = any(each.text != by_label[fold(each.style["label"])].text for each in fields)
    if is_ambiguous or not 0 < len(by_label) <= _MOST_FIELDS:
        return "for f in Field(own)\nreturn {label: f.label, value: f}\n"
    for box in by_label.values():
        label = box.style["label"]
        shown = "text" if box.text else "href" if box.style["href"] else "src"
        values[field_name(label, values)] = Property(looked_up(Lookup((label,))), shown)
    return query_text([], values)


def _section_query(sections: list[StyledBox], number: int) -> str:
    headings = {each.number: each.style["heading"] for each in sections}
    if number not in headings:
        raise InputError(f"the page has no section {number}")
    part = Variable("part", Source.SECTION)
    part.filters = [HasLabel(part, headings[number])]
    is_repeated = sum(fold(each) == fold(headings[number]) for each in headings.values()) > 1
    text = Call("markdown", [Property(part, "text")])
    return query_text(
        [Step(part, None if is_repeated else "first")], {field_name(headings[number], ()): text}
    )
