"""The pages and values of the robustness benchmark."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks import coverage_history, swde


@dataclass(frozen=True)
class Field:
    """A value beside or under its label, or a cell in the label's row and under `column`."""

    label: str
    truth: tuple[str, ...]
    column: str | None = None

    @property
    def query(self) -> str:
        if self.column is None:
            return f'return {{value: field("{self.label}")}}'
        return f'let value := first Field("{self.column}", row="{self.label}") return value'


Tasks = dict[Path, list[Field]]

# What a redesign might make of each label (model-labelled). Some share no word with it, and are no synonym.
REWORDINGS = {
    "MSRP": "Sticker price",
    "MPG": "Fuel economy",
    "Engine": "Motor",
    "ISBN-13": "ISBN",
    "Publisher": "Published by",
    "Date": "Release date",
    "By": "Author",
    "Publication Date": "Published",
    "Vendor": "Supplier",
    "Manufacturer": "Brand",
    "Product Name": "Model",
    "Price": "Our price",
    "Company": "Employer",
    "Location": "Based in",
    "Title": "Job title",
    "Director": "Directed by",
    "Genres": "Categories",
    "Motion Picture Rating (MPAA)": "Rated",
    "Height": "Ht",
    "Weight": "Wt",
    "Listed height": "Height",
    "Listed weight": "Weight",
    "Address": "Find us",
    "Cuisine": "Food",
    "Phone": "Telephone",
    "statements": "stmts",
    "Net price": "Cost",
    "Colour": "Shade",
    "Stock": "Left",
    "Age": "Years",
    "Floor": "Level",
}

_PAIRS = {"Weight": "3 kg", "Net price": "$12.50", "Colour": "Dark red", "Stock": "7"}
_LAYOUTS = {
    "table": ("<table>{}</table>", "<tr><th align=left>{}<td>{}"),
    "list": ("<ul class=facts>{}</ul>", "<li>{}: {}"),
    "lines": ("<p id=facts>{}</p>", "<b>{}:</b> {}<br>"),
    "definitions": ("<dl>{}</dl>", "<dt>{}<dd>{}"),
    "tiles": ('<div style="display:flex;gap:40px">{}</div>', "<div class=tile><b>{}</b><div>{}</div></div>"),
}
_STAFF = "<table><tr><th>Name<th>Age<th>Floor<tr><td>Ada Berg<td>34<td>1<tr><td>Bo Chen<td>51<td>2</table>"


def wordings(fields: list[Field]) -> dict[str, str]:
    return {label: REWORDINGS[label] for label in (each.column or each.label for each in fields)}


def from_corpora(folder: Path, pages_per_site: int) -> Tasks:
    """The first pages of each SWDE site that labels values, and reports spread over the years."""
    tasks: Tasks = {}
    for site in swde.sites(folder):
        for page in site.pages[:pages_per_site] if site.labels else ():
            tasks[page] = [
                Field(label, tuple(site.truth[page][name])) for name, label in site.labelled_on(page).items()
            ]
    reports = [page for page in coverage_history.versions(folder) if coverage_history.statements(page)]
    for page in reports[:: max(1, -(-len(reports) // (3 * pages_per_site)))]:
        counts = sorted(coverage_history.statements(page).items())
        tasks[page] = [Field(name, (str(count),), "statements") for name, count in counts[1::3]]
    return tasks


def samples(folder: Path) -> Tasks:
    """A few small pages, for when there is no corpus."""
    fields = [Field(label, (value,)) for label, value in _PAIRS.items()]
    pages = {
        name: (whole.format("".join(pair.format(*each) for each in _PAIRS.items())), fields)
        for name, (whole, pair) in _LAYOUTS.items()
    }
    pages["staff"] = _STAFF, [Field("Ada Berg", ("34",), "Age"), Field("Bo Chen", ("2",), "Floor")]
    for name, (body, _) in pages.items():
        (folder / f"{name}.html").write_text(
            f"<!doctype html><h1>Kettles</h1><div>{body}</div><p>Updated daily"
        )
    return {folder / f"{name}.html": fields for name, (_, fields) in pages.items()}
