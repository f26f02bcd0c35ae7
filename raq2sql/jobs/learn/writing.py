"""Write rules as a query that reads as if a person had."""

import re
from collections.abc import Mapping

from raq2sql.jobs.learn.rules import Link, Place, Rule, quoted
from raq2sql.language.checker import check
from raq2sql.model.errors import QueryError

_WIDTH = 100


def write(rules: Mapping[str, Rule], comments: Mapping[str, str], share: bool = True) -> str:
    """With `share`, a box that is one field's value and another's anchor has one variable."""
    return _Writer(rules, share).query(comments)


def _is_name(word: str) -> bool:
    try:
        check(f"let {word} := first Text(*) let _ := next Text(*) below {word} return {{{word}: {word}}}")
    except QueryError:
        return False
    return word not in ("in", "is", "within")


def _slug(text: str) -> str:
    words = re.findall(r"[^\W_]+", text.lower())[:3]
    slug = "_".join(words if sum(map(len, words)) <= 22 else words[:2])[:30]
    return slug if slug[:1].isalpha() else f"field_{slug}".rstrip("_")


class _Writer:
    def __init__(self, rules: Mapping[str, Rule], share: bool) -> None:
        self.rules = rules
        self.share = share
        self.lines: list[str] = []
        self.names: dict[tuple[Link, bool], str] = {}
        # Fields take their own names before any anchor can.
        self.reserved: dict[Link, str] = {}
        for link in dict.fromkeys(rule.link for rule in rules.values()):
            readers = [field for field, rule in rules.items() if rule.link == link]
            wholes = [
                field
                for field in readers
                if rules[field].cut.source == "text" and not rules[field].cut.pattern
            ]
            is_line = len(readers) > 1 and not wholes
            self.reserved[link] = self._fresh("line" if is_line else _slug((wholes or readers)[0]))

    def query(self, comments: Mapping[str, str]) -> str:
        values = []
        for rule in self.rules.values():
            for key in (link for link in rule.link.chain() if link.pick is None):
                self._bind(key, "row", is_value=False)
        for field, rule in self.rules.items():
            if field in comments:
                self.lines.append(f"# {comments[field]}")
            variable = self._bind(rule.link, _slug(field), is_value=True)
            name = field if re.fullmatch(r"[^\W\d]\w*", field) and _is_name(field) else quoted(field)
            values.append(f"{name}: {rule.cut.wording(variable)}")
        self.lines += [f"# {comment}" for field, comment in comments.items() if field not in self.rules]
        returned = f"return {{{', '.join(values)}}}"
        if len(returned) > _WIDTH:
            returned = "\n".join(["return {", *(f"  {value}," for value in values), "}"])
        return "\n".join([*self.lines, returned, ""])

    def _fresh(self, name: str) -> str:
        name = name if _is_name(name) else f"{name}_box"
        taken = {*self.names.values(), *self.reserved.values()}
        return next(
            each for count in range(1, 999) if (each := f"{name}{count if count > 1 else ''}") not in taken
        )

    def _bind(self, link: Link, hint: str, is_value: bool) -> str:
        is_value = link in self.reserved and (is_value or self.share or link.pick is None)
        if (link, is_value) not in self.names:
            stem = self.reserved.get(link, hint)
            places = [
                (place, self._bind(place.anchor, self._anchor_name(link, place, stem), False))
                for place in link.places
            ]
            name = self.names[link, is_value] = (
                self.reserved[link] if is_value else self._fresh(self._own_name(link, hint))
            )
            joined = (" or " if link.either else " and ").join(
                f"{name + ' ' if link.pick is None else ''}{place.direction} {anchor}"
                + (f" within {place.within}" if place.within is not None else "")
                for place, anchor in places
            )
            if link.pick:
                self.lines.append(f"let {name} := {link.pick} {link.source} {joined}".rstrip())
            else:
                self.lines += [f"for {name} in {link.source}", *([f"where {joined}"] if joined else [])]
        return self.names[link, is_value]

    def _anchor_name(self, link: Link, place: Place, stem: str) -> str:
        anchor = place.anchor
        if not anchor.labels:
            return f"{stem}_{'box' if place.direction == 'inside' else 'anchor'}"
        if link.pick == "next":
            return f"{stem}_label"
        is_column = place.direction == "in_column" or (
            len(link.places) > 1 and link.pick and place is link.places[1]
        )
        return f"{_slug(anchor.labels[0])}_{'head' if is_column or place.direction == 'below' else 'label'}"

    def _own_name(self, link: Link, hint: str) -> str:
        if link.pick is None and link.labels:
            return f"{_slug(link.labels[0])}_head"
        if link.pick is None and not link.is_text:
            keys = [each for rule in self.rules.values() for each in rule.link.chain() if each.pick is None]
            return "section" if any(link in key.anchors() for key in keys) else "card"
        if (
            not link.labels
            and not link.places
            and (link.pick == "largest" or any(each.value == "h1" for each in link.filters))
        ):
            return "heading"
        return hint
