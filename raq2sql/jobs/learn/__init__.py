"""Learn a query from example values.

`finding` locates each value on its page. `links` lists the ways to reach such a box and prices each by how
likely it is to fail elsewhere; `fields` keeps those that fit every example, and `lists` does so for rows.
`writing` prints the cheapest, and `learner` checks it on the compiled engine.
"""

import os
from typing import Any

from raq2sql.api.store import Store
from raq2sql.engine import running, targets
from raq2sql.jobs.learn import pages
from raq2sql.jobs.learn.examples import Example, Rows, examples_of
from raq2sql.jobs.learn.learner import LearnedQuery, Learner
from raq2sql.model.errors import InputError

__all__ = ["LearnedQuery", "learn"]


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
    given = [each for rows in (values, examples) if rows is not None for each in examples_of(rows, page)]
    query = learn_from(given, targets.as_list(like or ()), db, **options)
    running.warn_of_failures(query.notices)
    return query


def learn_from(
    examples: list[Example], like: list[Any], db: str | os.PathLike[str] | Store | None, **options: Any
) -> LearnedQuery:
    if db is not None and options:
        raise InputError("options for rendering have no effect on stored snapshots", "give them to capture")
    with (
        pages.rendered(examples, like, **options)
        if db is None
        else pages.stored(db, examples, like) as opened
    ):
        return Learner(opened).query()
