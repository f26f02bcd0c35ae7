"""Learn one record a page, and run the query on pages that it was not learned from."""

import re

import pytest
from conftest import fields

from raq2sql import InputError, PageWarning, learn
from raq2sql.jobs.learn.patterns import shapes

PRODUCTS = {
    "kettle": {"Brand": "Acme", "Net price": "$12.50", "Weight": "3 kg", "Colour": "Dark red"},
    "toaster": {"Brand": "Bolt & Co", "Net price": "$30.00", "Weight": "2 kg", "Colour": "Blue"},
    "fridge": {"Colour": "White", "Net price": "$1,299.00", "Brand": "Polar", "Weight": "61.5 kg"},
    "whisk": {"Brand": "Acme", "Net price": "", "Colour": "Steel"},
}
LAYOUTS = {
    "table": ("<table>{}</table>", "<tr><td class=a>{}<td class=b>{}"),
    "lines": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "list": ("<ul>{}</ul>", "<li>{}: {}"),
    "stacked": ("<dl>{}</dl>", "<dt><b>{}</b><dd style=margin:0>{}"),
    "tiles": ("<div style=display:flex;gap:40px>{}</div>", "<div><b>{}</b><div>{}</div></div>"),
}
NAV = "<nav><a href=/>Home</a> <div><a href=/sale>Sale</a></div></nav>"


def product(name, layout):
    whole, pair = LAYOUTS[layout]
    facts = whole.format("".join(pair.format(*each) for each in PRODUCTS[name].items()))
    return f"{NAV}<h1>The {name}</h1>{facts}<footer>Shipping from $4.99</footer>"


def book(title, author, year, price, pages, old="", note=""):
    return f"""{NAV}{note}<div style=font-size:30px>{title} ({year})</div><div>by {author} | Fiction</div>
    <div>{old and f"<s>{old}</s>"}</div><div style="color:#b00;font-size:20px">{price}</div>
    <p>This edition has {pages} pages and ships in 2 days.</p>
    <img src="https://example.com/{year}.png" width=200 height=200>
    <p><a href="https://example.com/{year}.pdf">Read a sample</a>
    <h3>Others bought</h3><div>Maps</div><div>$3.00</div>"""


def report(columns):
    rows = {"Sales": (10, 20), "Costs": (30, 40)}
    body = "".join(
        f"<tr><td>{name}" + "".join(f"<td>{columns[each] + base}" for each in columns)
        for name, (base, _) in rows.items()
    )
    return f"<table><tr><th>Item{''.join(f'<th>{each}' for each in columns)}{body}</table>"


def parcel(width, height):
    return f"<table><tr><td>Width:<td>{width}<tr><td>Height:<td>{height}</table>"


def contacts(seller, buyer):
    return "".join(
        f"<h2>{role}</h2><div><b>Phone:</b> {phone}</div>"
        for role, phone in (("Seller", seller), ("Buyer", buyer))
    )


PAGES = {
    **{f"{layout}-{name}": product(name, layout) for layout in LAYOUTS for name in PRODUCTS},
    "book-1": book("Tides", "Ana Ruiz", 1999, "$8.00", 320, old="$10.00"),
    "book-2": book("Salt: a life", "Bo Chen", 2004, "$15.25", 88),
    "book-3": book("Far north", "Cy van Dam", 2021, "$1,020.00", "1,204", "$1,100.00", "<p>Closed on Monday"),
    "book-4": book("Gone", "Di Okafor", 1987, "", 12),
    "report-1": report({"Budget": 1, "Actual": 2}),
    "report-2": report({"Actual": 5, "Forecast": 6, "Budget": 7}),
    "parcel-1": parcel("10 cm", "10 cm"),
    "parcel-2": parcel("20 cm", "35 cm"),
    "contacts-1": contacts("555-0100", "555-0101"),
    "contacts-2": contacts("555-0200", "555-0201"),
    "film-1": "<h1>Up</h1><p><b>Director:</b> Ann Lee<p><b>Year:</b> 2001",
    "film-2": "<h1>Down</h1><p><b>Year:</b> 2002<p><b>Directors:</b> The Roes",
    "film-3": "<h1>Across</h1><p><b>Made by:</b> Jo Park<p><b>Year:</b> 2003",
    "german-1": "<html lang=de><p>Nur heute 499,00 € statt mehr<p>Lieferung in 3 Tagen",
    "german-2": "<html lang=de><p>Nur heute 1 299,50 € statt mehr<p>Lieferung in 5 Tagen",
    "odd-1": '<p><b>Size "L" (a+b):</b> It’s 5 – 6<p><b>価格：</b>1,200円',
    **{
        f"byline-{number}": "<h1>Tides</h1><p>"
        f"<a href=https://example.com/{name.replace(' ', '-')}/all>{name}</a>"
        f" and <a href=https://example.com/friends>friends</a> {number}"
        for number, name in enumerate(("Ana Ruiz", "Bo Chen"), 1)
    },
    "job-1": "<h1>Cook</h1><h2>About</h2><div><p>Make soup.<p>Wash up.</div><h2>Pay</h2><p>Fair",
    "job-2": "<h1>Pilot</h1><h2>About</h2><div><p>Fly.<p>Land.<p>Rest.</div><h2>Pay</h2><p>Good",
}


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


@pytest.fixture(scope="module")
def taught(store):
    def call(like=(), **rows):
        examples = [{"_page": f"*/{name.replace('_', '-')}.html", **row} for name, row in rows.items()]
        return learn(examples=examples, like=like, db=store)

    return call


@pytest.fixture(scope="module")
def read(store):
    def call(query, name):
        [row] = fields(store.run(query, page=f"*/{name}.html"))
        return row

    return call


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_page_teaches_labels_in_any_layout(store, read, layout):
    query = learn(f"*/{layout}-kettle.html", {"name": "The kettle", "price": 12.5, "mass": "3 KG"}, db=store)
    assert query.notices == []
    assert read(query, f"{layout}-fridge") == {"name": "The fridge", "price": 1299, "mass": "61.5 kg"}
    assert read(query, f"{layout}-whisk") == {"name": "The whisk", "price": None, "mass": None}
    assert not re.search(r"class|id=|x1|y1|12\.5|kettle", query)


def test_the_query_is_one_a_person_would_write(taught):
    assert taught(table_kettle={"price": 12.5}) == 'return {price: number(field("Net price"))}\n'


def test_a_query_outlives_its_markup(taught, read):
    query = taught(table_kettle={"brand": "Acme"}, table_toaster={"brand": "Bolt & Co"})
    assert read(query, "lines-fridge") == read(query, "list-fridge") == {"brand": "Polar"}


def test_examples_in_two_layouts_teach_both(taught, read):
    query = taught(table_kettle={"brand": "Acme"}, stacked_toaster={"brand": "Bolt & Co"})
    assert read(query, "table-fridge") == read(query, "tiles-fridge") == {"brand": "Polar"}


BOOKS = {
    "book_1": {"title": "Tides", "year": 1999, "author": "Ana Ruiz", "price": "$8.00", "pages": 320},
    "book_2": {"title": "Salt: a life", "year": 2004, "author": "Bo Chen", "price": "$15.25", "pages": 88},
}


@pytest.mark.parametrize("count", [1, 2])
def test_values_without_labels_and_parts_of_phrases(taught, read, count):
    query = taught(**dict(list(BOOKS.items())[:count]))
    far_north = {
        "title": "Far north",
        "year": 2021,
        "author": "Cy van Dam",
        "price": "$1,020.00",
        "pages": 1204,
    }
    assert read(query, "book-3") == far_north, query
    assert read(query, "book-4") == {
        "title": "Gone",
        "year": 1987,
        "author": "Di Okafor",
        "price": None,
        "pages": 12,
    }


def test_links_and_pictures(taught, read):
    query = taught(book_1={"sample": "https://example.com/1999.pdf", "cover": "/1999.png"})
    assert read(query, "book-3") == {
        "sample": "https://example.com/2021.pdf",
        "cover": "https://example.com/2021.png",
    }


def test_an_address_that_spells_the_value_is_no_anchor(taught, read):
    query = taught(byline_1={"author": "Ana Ruiz"})
    assert "Ruiz" not in query
    assert read(query, "byline-2") == {"author": "Bo Chen"}


def test_null_says_that_a_field_is_absent(taught, read):
    query = taught(book_1={"was": "$10.00"}, book_2={"was": None})
    assert [read(query, f"book-{number}")["was"] for number in (2, 3, 4)] == [None, "$1,100.00", None]


def test_a_cell_goes_by_its_row_and_column(taught, read):
    assert read(taught(report_1={"planned": 31}), "report-2") == {"planned": 37}


def test_a_repeated_label_goes_by_its_section(taught, read):
    query = taught(contacts_1={"first": "555-0100", "second": "555-0101"})
    assert read(query, "contacts-2") == {"first": "555-0200", "second": "555-0201"}


def test_a_value_of_several_paragraphs(taught, read):
    query = taught(job_1={"about": "Make soup.\nWash up."})
    assert read(query, "job-2") == {"about": "Fly. Land. Rest."}, query


def test_labels_that_differ_between_examples(taught, read):
    query = taught(film_1={"by": "Ann Lee"}, film_3={"by": "Jo Park"})
    assert 'field("Director" or "Made by")' in query
    assert read(query, "film-2") == {"by": "The Roes"}


def test_unlabelled_pages_show_a_label_in_the_plural(taught, read):
    query = taught(like="*/film-*", film_1={"director": "Ann Lee"})
    assert read(query, "film-2") == {"director": "The Roes"}


def test_a_cut_keeps_a_figure_whole(taught, read):
    query = taught(german_1={"price": 499, "shown": "499,00 €"})
    assert read(query, "german-2") == {"price": 1299.5, "shown": "1 299,50 €"}


def test_odd_names_and_typed_marks(taught, read):
    query = taught(odd_1={"for": "it's 5-6", "価格": 1200, '2 "b"': "1,200円"})
    assert read(query, "odd-1") == {"for": "It’s 5 – 6", "価格": 1200, '2 "b"': "1,200円"}


def test_an_ambiguous_value_is_reported(taught):
    query = taught(parcel_1={"size": "10 cm"})
    [notice] = query.notices
    assert "ambiguous" in notice.message and '"Width"' in notice.message and '"Height"' in notice.message
    assert query.startswith("# Check size")


@pytest.mark.parametrize("more", [{}, {"parcel_2": {"tall": "35 cm"}}])
def test_a_name_or_another_example_settles_it(taught, read, more):
    name = "tall" if more else "height"
    query = taught(parcel_1={name: "10 cm"}, **more)
    assert (query.notices, read(query, "parcel-2")) == ([], {name: "35 cm"})


def test_a_value_that_is_not_found_leaves_the_others(taught, read):
    with pytest.warns(PageWarning, match=r'price: "\$12.60" is not on the page; the closest are "\$12.50"'):
        query = taught(table_kettle={"price": "$12.60", "weight": "3 kg"})
    assert read(query, "table-toaster") == {"weight": "2 kg"}


def test_examples_that_disagree_give_no_wrong_value(taught):
    with pytest.warns(PageWarning, match="mixed: "):
        query = taught(
            parcel_2={"mixed": "20 cm", "high": "35 cm"},
            table_kettle={"mixed": "Acme"},
            list_kettle={"mixed": "3 kg"},
            lines_kettle={"mixed": "The kettle"},
        )
    assert 'high: field("Height")' in query


def test_part_of_a_figure_is_no_match(taught):
    with pytest.raises(InputError, match="nothing could be learned"):
        taught(table_kettle={"price": "12.5"})


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({}, "no values"),
        ({"a": None}, "no values"),
        ({"a": [["x"]]}, "text, a number or null"),
        ({"a": ["x", 1]}, "one kind of value"),
        ([{"a": "x"}, {"a": ["x"]}], "text in one example and a list"),
        ({"a": True}, "text, a number or null"),
        ({"a": 10**400}, "too large"),
        ({"a": "x", "A": "y"}, "letter case"),
        ({"a\nb": "x"}, "can't be a field's name"),
        ([{"a": "1"}, {"a": 1}], "text in one example and a number in another"),
        ({f"f{number}": "x" for number in range(41)}, "the limit is 40"),
        ("price=3", "a dict"),
    ],
)
def test_bad_examples(store, values, reason):
    with pytest.raises(InputError, match=reason):
        learn("*/table-kettle.html", values, db=store)


@pytest.mark.parametrize(("page", "reason"), [("*/none.html", "no good snapshot"), ("*/film-*", "3 pages")])
def test_an_example_is_from_one_page(store, page, reason):
    with pytest.raises(InputError, match=reason):
        learn(page, {"a": "x"}, db=store)


def test_letters_are_a_unit_only_after_a_quantity():
    assert all(
        re.fullmatch(shape.replace(r"\pL", "[A-Z]").replace(r"\pZ", " "), "#3 PF")
        for shape, _ in shapes("#20 SG")
        if "#" in shape
    )
    assert next(shapes("3 kg"))[0].endswith(" kg")
