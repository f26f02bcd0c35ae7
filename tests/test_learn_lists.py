"""Learn a list from two of its rows, and run the query on a page with other rows."""

import pytest
from conftest import fields

from raq2sql import learn

FIRST = [("Ada Berg", "Oslo", 36), ("Bo Chen", "Lima", 41), ("Cy Dunn", "Oslo", 29), ("Di Eze", "Pune", 52)]
SECOND = [
    ("Eli Fox", "Rome", 33),
    ("Flo Gray", "Kyiv", None),
    ("Gus Hill", "Rome", 33),
    ("Hal Ito", "Bern", 7),
    ("Io Jay", "Nice", None),
]
GRID = "display:grid;grid-template-columns:repeat(3,200px)"
LAYOUTS = {
    "table": ("<table><tr><th>Name<th>City<th>Age{}</table>", "<tr><td>{link}<td>{city}<td>{age}"),
    "plain_headings": ("<table><tr><td>Name<td>City<td>Age{}</table>", "<tr><td>{link}<td>{city}<td>{age}"),
    "no_headings": ("<table>{}</table>", "<tr><td>{link}<td>{city}<td>{age}"),
    "grid": (
        f"<div style='{GRID}'><b>Name</b><b>City</b><b>Age</b>{{}}</div>",
        "<div>{link}</div><div>{city}</div><div>{age}</div>",
    ),
    "cards": (
        f"<div style='{GRID};gap:20px'>{{}}</div>",
        "<div class=card><h3>{link}</h3><div><i>{city}</i></div><div style=color:red>{age}</div></div>",
    ),
    "labelled_cards": (
        "<div>{}</div>",
        "<section><h3>{link}</h3><div><b>City:</b> {city}</div>{aged}</section>",
    ),
    "lines": ("<ul>{}</ul>", "<li>{link} - {city}{bracketed}"),
    "name_last": (
        "<div>{}</div>",
        "<div class=row style=margin:20px><div><small>{city}</small></div><div>{age}</div>"
        "<div><b>{link}</b></div></div>",
    ),
}


def address(name):
    return f"https://example.com/staff/{name[:2].lower()}"


def staff(layout, people):
    whole, row = LAYOUTS[layout]
    rows = "".join(
        row.format(
            link=f"<a href={address(name)}>{name}</a>",
            city=city,
            age=age or "",
            aged=f"<div><b>Age:</b> {age}</div>" if age else "",
            bracketed=f" ({age})" if age else "",
        )
        for name, city, age in people
    )
    return f"""<nav><a href=https://example.com/>Home</a></nav><h1>Staff</h1>{whole.format(rows)}
    <h2>Offices</h2><ul><li><a href=https://example.com/north>North</a><li>South</ul><footer>2024</footer>"""


def rows_of(people):
    return [{"name": name, "city": city, "age": age, "link": address(name)} for name, city, age in people]


def table(headings, rows):
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<table><tr>{''.join(f'<th>{each}' for each in headings)}{cells}</table>"


def downloads(names):
    link = "<a href=https://example.com/{0}.pdf>Download</a>"
    return table(["Title", "File"], [(name, link.format(name)) for name in names])


@pytest.fixture(scope="module")
def store(store_of):
    pages = {
        f"{layout}-{number}": staff(layout, people)
        for layout in LAYOUTS
        for number, people in enumerate((FIRST, SECOND), 1)
    }
    pages["text-1"] = table(["Name", "City", "Age"], FIRST) + table(["Office", "Floor"], [("North", 1)])
    pages["text-2"] = table(["Name", "Age", "Rank"], [("Kim", 8, 1), ("Lou", "", 2), ("Max", 9, 3)])
    pages["teams"] = "".join(
        f"<h2>Team</h2>{table(['Name', 'City', 'Age'], rows)}" for rows in (FIRST, SECOND[2:4])
    )
    pages["downloads"] = downloads(["Rules", "Fees", "Forms"])
    return store_of(pages)


def run(store, query, name):
    return fields(store.run(query, page=f"*/{name}.html"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_rows_teach_the_list(store, layout):
    query = learn(f"*/{layout}-1.html", rows_of(FIRST[:2]), db=store)
    assert query.notices == []
    assert run(store, query, f"{layout}-1") == rows_of(FIRST), query
    assert run(store, query, f"{layout}-2") == rows_of(SECOND), query


def test_columns_go_by_their_headings(store):
    query = learn("*/text-1.html", [{"age": 41, "name": "Bo Chen"}, {"age": 52, "name": "Di Eze"}], db=store)
    assert len(run(store, query, "text-1")) == 4
    assert [tuple(row.values()) for row in run(store, query, "text-2")] == [
        (8, "Kim"),
        (None, "Lou"),
        (9, "Max"),
    ], query


def test_one_field_is_a_list_too(store):
    query = learn("*/text-1.html", [{"city": "Oslo"}, {"city": "Lima"}], db=store)
    assert [row["city"] for row in run(store, query, "text-1")] == ["Oslo", "Lima", "Oslo", "Pune"]


def test_tables_with_the_same_headings_are_one_list(store):
    query = learn("*/teams.html", [{"name": name, "age": age} for name, _, age in FIRST[:2]], db=store)
    assert [row["age"] for row in run(store, query, "teams")] == [36, 41, 29, 52, 33, 7], query


def test_a_link_beside_its_title(store):
    rows = [{"title": name, "url": f"https://example.com/{name}.pdf"} for name in ("Rules", "Fees", "Forms")]
    assert run(store, learn("*/downloads.html", rows[:2], db=store), "downloads") == rows


def test_a_field_of_the_whole_page_repeats_in_each_row(store):
    query = learn("*/cards-1.html", [{"page": "Staff", "name": name} for name, _, _ in FIRST[:2]], db=store)
    assert run(store, query, "cards-2") == [{"page": "Staff", "name": name} for name, _, _ in SECOND], query


def test_the_rows_of_a_run_are_examples(store):
    query = learn("*/table-1.html", rows_of(FIRST[:2]), db=store)
    again = learn(examples=store.run(query, page="*/table-?.html"), db=store)
    assert again.notices == []
    assert run(store, again, "table-2") == rows_of(SECOND)
