"""What the studio's page can ask for."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from raq2sql.compiler.compiler import compile_plan
from raq2sql.compiler.readable import readable_sql
from raq2sql.engine import running, targets
from raq2sql.engine.survey import snapshots_in, surveyed
from raq2sql.jobs.show.sheets import Sheet, captions
from raq2sql.jobs.studio import editing, offers, trying
from raq2sql.jobs.studio.query_file import QueryFile
from raq2sql.jobs.studio.teaching import Draft, Teacher
from raq2sql.jobs.studio.turns import Turns
from raq2sql.jobs.viewer import page_data
from raq2sql.jobs.viewer.boxes import boxes_data
from raq2sql.language.checker import check
from raq2sql.language.plan import Plan
from raq2sql.language.queries import Parameters
from raq2sql.language.sources import Source
from raq2sql.model.errors import InputError, PageError
from raq2sql.model.wording import printable
from raq2sql.output import records
from raq2sql.store import Database

MOST_SNAPSHOTS = 1000
Data = dict[str, Any]


class Session:
    """Pages that are given by name are rendered once, now. `command` runs the saved query on them."""

    def __init__(self, target: targets.Target, file: QueryFile, params: Parameters, command: str) -> None:
        self.target = targets.kept(target)
        self.file = file
        self.params = params
        self.command = command
        self.turns = Turns(self.target)
        with surveyed(self.target) as survey:
            self.notices = [*survey.troubles()]
            if not survey.count:
                failed = [each for each in self.notices if each.failed]
                raise (
                    PageError(str(failed[0])) if failed else InputError(f"nothing to show: {self.notices[0]}")
                )
            self.sheets = self._listed(survey.database)[:MOST_SNAPSHOTS]
        asked = (self.page, self.rows, self.pages, self.mend, self.offer, self.teach, self.mark_wrong)
        asked_too = (self.rename, self.remove, self.sql, self.download, self.save)
        self.answers: dict[str, Callable[..., Any]] = {each.__name__: each for each in (*asked, *asked_too)}

    def opening(self) -> Data:
        """Loading the page again shows what has been captured since."""
        with self.turns.take(supersedes=True) as database:
            sheets = self._listed(database)
        self.sheets = sheets[:MOST_SNAPSHOTS]
        return {
            "file": printable(self.file.name),
            "query": self.file.read(),
            "command": printable(self.command),
            "snapshots": captions(self.sheets),
            "left_out": len(sheets) - len(self.sheets),
            "notices": [printable(str(each)) for each in self.notices],
        }

    def page(self, snapshot: str) -> Data:
        with self.turns.take() as database:
            layout_id = trying.sheet_of(database, snapshot).layout_id
            boxes = boxes_data(database, layout_id, [each for each in Source if each.has_labels])
            return page_data(database, snapshot) | {
                "boxes": boxes,
                "offers": offers.listed(database, layout_id),
            }

    def rows(self, query: str, snapshot: str) -> Data:
        plan = self._plan(query)
        with self.turns.take(supersedes=True, gives_way=True) as database:
            return trying.rows(plan, database, [snapshot])

    def pages(self, query: str, snapshot: str) -> Data:
        plan = self._plan(query)
        with self.turns.take(gives_way=True) as database:
            return trying.pages(plan, database, self.sheets, snapshot)

    def mend(self, query: str, old: str, new: str) -> Data:
        with self.turns.take(gives_way=True) as database:
            return trying.mend(query, self.params, database, old, new)

    def offer(self, snapshot: str, kind: str, number: int) -> str:
        with self.turns.take(supersedes=True) as database:
            return offers.query(database, trying.sheet_of(database, snapshot), kind, number)

    def teach(self, draft: Data, click: Data, label: str, row: int | None, is_list: bool) -> Draft:
        with self.turns.take(supersedes=True) as database:
            return self._teacher(database, draft, click["snapshot"]).point(click, label, row, is_list)

    def mark_wrong(self, draft: Data, snapshot: str, row: int, field: str | None) -> Draft:
        with self.turns.take(supersedes=True) as database:
            teacher = self._teacher(database, draft, snapshot)
            return teacher.refuse_row(row) if field is None else teacher.refuse_value(row, field)

    def rename(self, draft: Data, field: str, name: str) -> Draft:
        return Draft(**draft).renamed(field, name, self._plan)

    def remove(self, draft: Data, field: str) -> Draft:
        query = editing.without_field(self._plan(draft["query"]), field)
        return replace(Draft(**draft).forgetting(field), query=query)

    def sql(self, query: str) -> str:
        return readable_sql(compile_plan(self._plan(query), self.target.scope))

    def download(self, query: str, is_csv: bool) -> Data:
        """The rows of every snapshot in scope, as `run -o` writes them."""
        plan = self._plan(query)
        with self.turns.take() as database:
            result = running.run(plan, replace(self.target, open=lambda: nullcontext(database)))
            write = records.csv_texts if is_csv else records.json_texts
            text = "".join(write(result.columns, result.types, result.batches()))
            return {"text": "\ufeff" * is_csv + text, "count": len(result)}

    def save(self, query: str, was: str | None) -> bool:
        return self.file.save(query, was)

    def _plan(self, query: str) -> Plan:
        """The text is never taken for a file's name, as it is on the command line."""
        return check(query, self.params)

    def _listed(self, database: Database) -> list[Sheet]:
        return [Sheet(*each) for each in snapshots_in(database, self.target.scope)]

    def _teacher(self, database: Database, draft: Data, snapshot: str) -> Teacher:
        like = trying.alike(trying.sheet_of(database, snapshot), self.sheets)
        return Teacher(database, self._plan, Draft(**draft), snapshot, like)
