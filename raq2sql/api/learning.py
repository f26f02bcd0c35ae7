"""Learn a query from pages that a user names."""

import os
from typing import Any

from raq2sql.api.store import Store
from raq2sql.engine import running, targets
from raq2sql.jobs.learn import learn_on, pages
from raq2sql.jobs.learn.examples import GivenRow, Rows, given_rows
from raq2sql.model.errors import InputError
from raq2sql.output.results import Notice


class LearnedQuery(str):
    """A query's text. `notices` tells what is in doubt, and `rows` are those that it gives on its pages."""

    notices: list[Notice]
    rows: list[dict[str, Any]]


def learn(
    page: targets.Pages = None,
    values: Rows | None = None,
    *,
    examples: Rows | str | os.PathLike[str] | None = None,
    like: targets.Pages = (),
    db: str | os.PathLike[str] | Store | None = None,
    **options: Any,
) -> LearnedQuery:
    """A query that extracts these values from this page, and their like from the site's other pages.

    `values` is one row, or two rows of a list. `examples` are rows that each have a `_page`, or a JSON Lines
    file of them. `like` names more pages of the site. With `db`, pages are read from that store; without
    it, they are rendered with `options`, which are those of capture.
    """
    if isinstance(values, str):
        raise InputError("values are a dict of fields", 'write learn(page, {"price": "$12.50"})')
    if values is None and examples is None:
        raise InputError("there are no values to learn from", 'write learn(page, {"price": "$12.50"})')
    given = [each for rows in (values, examples) if rows is not None for each in given_rows(rows, page)]
    query = learn_from(given, targets.as_list(like or ()), db, **options)
    running.warn_of_failures(query.notices)
    return query


def learn_from(
    rows: list[GivenRow], like: list[Any], db: str | os.PathLike[str] | Store | None, **options: Any
) -> LearnedQuery:
    if db is None:
        opening = pages.rendered(rows, like, **options)
    elif options:
        raise InputError("options for rendering have no effect on stored snapshots", "give them to capture")
    else:
        opening = pages.stored((db if isinstance(db, Store) else Store(db)).target(), rows, like)
    with opening as opened:
        learned = learn_on(opened.database, opened.examples, opened.like)
    query = LearnedQuery(learned.query)
    query.notices = opened.notices + learned.notices
    query.rows = [row for each in learned.rows.values() for row in each]
    return query
