"""The rows of fields, records, sections and tables, and those by which they are looked up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from raq2sql.model.folding import fold, stem
from raq2sql.model.geometry import union
from raq2sql.reading.columns import Lookups, Positions, fields_by_label, fields_by_position
from raq2sql.reading.fields.cells import names_of
from raq2sql.reading.page import Page
from raq2sql.reading.rows.boxes import Boxes, Row, edges
from raq2sql.reading.rows.lists import cell_rows, column_rows, list_rows, table_rows
from raq2sql.reading.structure import Field, Record, Section

_SMALLEST_PICTURE = 12  # anything smaller is a spacer or a bullet


def unit_rows(boxes: Boxes) -> dict[str, list[Row]]:
    reading = boxes.reading
    lookups, positions = fields_by_label(reading), fields_by_position(reading)
    records = dict(_record_rows(boxes))
    sections = dict(_section_rows(boxes))
    parts = (field for row in positions.values() for field in row.values())
    fields = dict(_field_rows(boxes, dict.fromkeys([*reading.fields, *parts]), records))
    return {
        "layout_fields": list(fields.values()),
        "layout_records": list(records.values()),
        "layout_sections": list(sections.values()),
        "layout_labels": list(_label_rows(lookups, positions, fields, records, sections)),
        "layout_lists": list(list_rows(reading)),
        "layout_tables": list(table_rows(reading)),
        "layout_columns": list(column_rows(reading, lookups, positions, fields)),
        "layout_cells": list(cell_rows(reading)),
    }


def _labels(names: Iterable[str]) -> Row:
    folded = list(dict.fromkeys(map(fold, names)))
    return {"labels": folded, "stems": list(map(stem, folded))}


def _record_rows(boxes: Boxes) -> Iterator[tuple[Record, Row]]:
    table_ids = {table: number for number, table in enumerate(boxes.reading.tables, 1)}
    record_id = 0
    for list_id, each in enumerate(boxes.reading.lists, 1):
        shared = {"list_id": list_id, "main": each.main, **_labels(each.labels)}
        for record in each.records:
            if record.phrases or record.elements:
                record_id += 1
                box = boxes.of_unit(record.phrases, record.rect, record.elements, record.href)
                yield (
                    record,
                    {
                        "record_id": record_id,
                        "table_id": record.table and table_ids[record.table],
                        **shared,
                        **box,
                    },
                )


def _section_rows(boxes: Boxes) -> Iterator[tuple[Section, Row]]:
    for section_id, section in enumerate((each for each in boxes.reading.sections if each.phrases), 1):
        heading = {"heading": section.heading.text, **_labels(names_of(section.heading))}
        box = boxes.of_unit(section.phrases, section.rect, [], None)
        yield section, {"section_id": section_id, **heading, **box}


def _field_rows(
    boxes: Boxes, fields: Iterable[Field], records: dict[Record, Row]
) -> Iterator[tuple[Field, Row]]:
    """A field that has no text is left out, unless it is a link or a picture."""
    page, labels = boxes.page, cache(_labels)
    order = page.places

    def place(field: Field) -> tuple[int, int]:
        known = field.phrases or (field.records and field.records[0].phrases) or field.label_phrases
        return (order[known[0].index], known[0].first) if known else (0, 0)

    field_id = 0
    for field in sorted(fields, key=place):
        phrases, element = field.phrases, field.cell.element if field.cell else field.element
        if not phrases and (element := _link_or_picture(page, element)) is None:
            continue
        ink = union(each.ink for each in phrases) if phrases else page.tree.rect(element or 0)
        slot = field.cell.rect if field.cell else union(each.slot for each in phrases) if phrases else ink
        box = boxes.of_unit(phrases, ink, [element] if element else [], page.first_link(phrases, element))
        field_id += 1
        yield (
            field,
            {
                "field_id": field_id,
                "label": field.labels[0].rstrip(":： ") if field.labels else None,
                **labels(tuple(field.labels)),
                "row_heading": field.row_heading,
                "row_key": boxes.key(field.row_heading) if field.row_heading else None,
                "own": field.own,
                "record_id": records[field.records[0]]["record_id"]
                if field.records and field.records[0] in records
                else None,
                **boxes.markdown(phrases, box["text"], box["href"]),
                **edges(slot, "slot_"),
                **box,
            },
        )


def _link_or_picture(page: Page, element: int | None) -> int | None:
    """The first picture in an element, or else its first link."""
    seen = page.tree.elements
    inside = range(element, page.tree.last_id[element] + 1) if element else range(0)
    large = (
        each
        for each in inside
        if min(seen.x2[each] - seen.x1[each], seen.y2[each] - seen.y1[each]) >= _SMALLEST_PICTURE
    )
    return next((each for each in large if seen.src[each]), None) or next(
        (each for each in inside if seen.href[each]), None
    )


def _label_rows(
    lookups: Lookups,
    positions: Positions,
    fields: dict[Field, Row],
    records: dict[Record, Row],
    sections: dict[Section, Row],
) -> Iterator[Row]:
    owners: dict[Record | Section | None, Row] = {None: {"owner_kind": 0, "owner_id": 0}}
    owners |= {each: {"owner_kind": 1, "owner_id": row["record_id"]} for each, row in records.items()}
    owners |= {each: {"owner_kind": 2, "owner_id": row["section_id"]} for each, row in sections.items()}
    stem_of = cache(stem)
    for owner, ids in owners.items():
        claims = lookups.get(owner, {})
        by_stem: dict[str, list[str]] = defaultdict(list)
        for label in claims:
            by_stem[stem_of(label)].append(label)
        for its_stem, labels in by_stem.items():
            spellings = labels if len(labels) > 1 else None
            named = {**ids, "label": None, "stem": its_stem, "spellings": spellings, "position": None}
            for label in labels:
                yield {**named, "label": label, **_answer(claims[label], fields)}
            if spellings:
                yield named | _answer([each for label in labels for each in claims[label]], fields)
        for position, field in positions.get(owner, {}).items() if isinstance(owner, Record) else ():
            if field in fields:
                placed = {"label": None, "stem": None, "spellings": None, "position": position}
                yield {**ids, **placed, **_answer([field], fields)}


def _answer(claims: list[Field], fields: dict[Field, Row]) -> Row:
    """The first of these values if they are all alike. Otherwise two that differ, for the notice."""
    values: dict[int, Row] = {}
    for row in sorted((fields[each] for each in claims if each in fields), key=lambda row: row["field_id"]):
        values.setdefault(row["text_key"], row)
    found = [*values.values()][:2]
    value = found[0] if len(found) == 1 else {}
    return {
        "value_count": len(found),
        "rivals": [row["text"] or row["href"] or row["src"] or "" for row in found] if found[1:] else None,
        **{name: value.get(name) for name in ("field_id", "text", "lang", "parts_figures")},
    }
