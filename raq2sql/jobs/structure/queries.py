"""The query that gives a list as a table, with a name for each column."""

from collections import Counter
from collections.abc import Iterator

from raq2sql.language.plan import (
    Compare,
    Condition,
    Constant,
    Each,
    HasLabel,
    Lookup,
    Property,
    Value,
    Variable,
)
from raq2sql.language.printer import looked_up
from raq2sql.language.sources import Source
from raq2sql.model.folding import stem
from raq2sql.model.wording import printable
from raq2sql.store.outlines import ColumnOutline, ListOutline

_NOUNS = {"text": "text", "src": "picture", "href": "link"}


def numbered(record: Variable, name: str, number: int) -> list[Condition]:
    return [Compare("=", Property(record, name), Constant(number))]


def labelled(
    record: Variable, ours: int, lists: list[ListOutline], columns: list[ColumnOutline]
) -> list[Condition]:
    """Two or more labels that only our list has, which outlast a redesign as its number does not."""
    rivals = [each for each in lists if each.list_id != ours]
    filters: list[Condition] = []
    for name in dict.fromkeys(column.name for column in columns if column.by_label and column.name):
        filters.append(HasLabel(record, name))
        rivals = [each for each in rivals if stem(name) in each.stems]
        if len(filters) > 1 and not rivals:
            return filters
    return []


def all_links(record: Variable) -> dict[str, Value]:
    link = Variable("links", Source.MATCH)
    link.filters = [Compare("=", Property(link, "tag"), Constant("a"))]
    return {"urls": Each(link, Property(link, "href"))}


class ColumnNames:
    """A part with no label is known by its look, so that it gets the same name on every page."""

    def __init__(self) -> None:
        self._names: dict[tuple[object, ...], str] = {}
        self._taken = {"url", "urls"}
        self._numbers: Counter[str] = Counter()

    def of(self, key: tuple[object, ...], wanted: str, is_numbered: bool = False) -> str:
        if key not in self._names:
            self._numbers[wanted] += 1
            # A field's name can't start with _, and SQL ignores its letter case.
            base = printable(wanted).lstrip("_") or "column"
            name = f"{base}_{self._numbers[wanted]}" if is_numbered else base
            copies = 1
            while name.lower() in self._taken:
                copies += 1
                name = f"{base}_{copies}"
            self._taken.add(name.lower())
            self._names[key] = name
        return self._names[key]


def values_of(
    record: Variable, columns: list[ColumnOutline], names: ColumnNames, is_table: bool, links: bool
) -> Iterator[tuple[str, Value]]:
    """Each column's text. With `links`, also its links, and the columns that have no text."""
    seen: Counter[object] = Counter()
    has_title = False
    for column in (each for each in columns if each.texts or links):
        by_label = Lookup((column.name or "",), record)
        box = looked_up(by_label if column.by_label else Lookup(owner=record, position=column.position))
        kind = column.name or (column.position if is_table else (column.look, bool(column.texts)))
        seen[kind] += 1
        key = kind, seen[kind]
        # Outside a table, the record's main link has a column of its own.
        has_links = column.other_links or (is_table and column.main_links)
        if column.texts or not (has_links or column.pictures):
            shown = "text"
        else:
            shown = "src" if column.pictures and not (is_table and has_links) else "href"
        if column.name or is_table:
            name = names.of(key, column.name or (f"column_{column.position}" if column.position else "group"))
        elif column.texts and 2 * column.main_links > column.texts and not has_title:
            name, has_title = names.of(key, "title"), True
        elif column.texts or shown != "text":
            name = names.of(key, _NOUNS[shown], is_numbered=True)
        else:
            continue
        yield name, Property(box, shown)
        if links and has_links and shown != "href":
            yield names.of((*key, "url"), f"{name}_url"), Property(box, "href")
