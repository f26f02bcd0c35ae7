"""Amounts and dates that Babel writes for many locales read back right or null, and never wrong.

pytest -s tests/test_locales.py    also prints the shares that read right
"""

import re
import runpy
from datetime import date, datetime, timedelta
from decimal import Decimal
from html import escape
from pathlib import Path
from random import Random

import pytest
from babel import Locale
from babel.dates import format_date, format_datetime
from babel.numbers import (
    format_compact_currency,
    format_compact_decimal,
    format_currency,
    format_decimal,
    format_percent,
    get_decimal_symbol,
    get_territory_currencies,
)
from notation import on_duckdb

NAMES = """
ar_EG ar_SA bg_BG bn_BD ca_ES cs_CZ da_DK de_AT de_CH de_DE el_GR en_AU en_CA en_GB en_IN en_US en_ZA es_AR
es_ES es_MX et_EE fa_IR fi_FI fr_CA fr_FR he_IL hi_IN hr_HR hu_HU id_ID it_IT ja_JP ko_KR lt_LT ms_MY nb_NO
nl_NL pl_PL pt_BR pt_PT ro_RO ru_RU sk_SK sl_SI sr_RS sv_SE th_TH tr_TR uk_UA vi_VN zh_CN zh_TW
"""
LOCALES = [Locale.parse(name) for name in NAMES.split()]
LEAST_SHARE = 0.98
# Each writes an amount's whole figure, decimal mark and cents, with what stands before and after them.
MARKUPS = [
    "{before}{whole}{mark}{cents}{after}",
    "<span>{before}</span><b>{whole}</b><small>{mark}{cents}</small>{after}",
    "{before}{whole}<sup>{cents}</sup>{after}",
    "{before}{whole}<sup>{cents}{after}</sup>",
    "{before}{whole}{mark}{cents}{after}<sup><a href=#n>[3]</a></sup>",
    "<s>{before}9{whole}{after}</s> {before}{whole}{mark}{cents}{after}",
    "<div style=display:flex><u style=font-size:30px>{before}{whole}</u><i>{mark}{cents}{after}</i></div>",
]
DATE_MARKUPS = ["{}", "<time>{}</time><sup>[1]</sup>", "<a href=/day><b>{}</b></a>"]


def tag(locale):
    return str(locale).replace("_", "-").lower()


def some_amount(random, locale):
    """Its text, its value and its currency."""
    code = random.choice([*get_territory_currencies(locale.territory, date(2026, 1, 1)), "GBP", "EUR"])
    value = Decimal(random.randrange(10 ** random.randint(3, 9))) / 100 * random.choice([1, 1, 1, -1])
    form = random.choice(["standard", "standard", "accounting"])
    text = format_currency(value, code, locale=locale, currency_digits=False, format_type=form)
    return text, float(value), code


def some_date(random, locale):
    day = date(1975, 1, 1) + timedelta(random.randrange(60 * 365))
    form = random.choice(["short", "medium", "long", "full"])
    if random.random() < 0.25:
        moment = datetime(day.year, day.month, day.day, random.randrange(24), 5)
        return format_datetime(moment, random.choice(["short", "medium"]), locale=locale), day
    return format_date(day, form, locale), day


def judge(name, cases, found):
    """A case ends in the right value."""
    pairs = list(zip(cases, found, strict=True))
    assert [pair for pair in pairs if pair[1] not in (None, pair[0][-1])] == []
    unread = [case for case, value in pairs if value is None]
    print(f"{name}: {len(cases) - len(unread)} of {len(cases)} right")
    assert len(unread) <= (1 - LEAST_SHARE) * len(cases), unread


def test_texts():
    random = Random(1)
    cases = {"number": [], "currency": [], "date": []}
    for locale in LOCALES * 30:
        text, value, code = some_amount(random, locale)
        plain = Decimal(random.randrange(10 ** random.randint(1, 9))) / 10 ** random.randint(0, 3)
        percent = random.randint(-2000, 2000)
        written_date, day = some_date(random, locale)
        cases["number"] += [
            (text, tag(locale), value),
            (format_decimal(plain, locale=locale, numbering_system="default"), tag(locale), float(plain)),
            (format_percent(Decimal(percent) / 100, locale=locale), tag(locale), percent),
        ]
        cases["currency"].append((text, tag(locale), code))
        cases["date"].append((written_date, tag(locale), day))
    for function, each in cases.items():
        judge(function, each, on_duckdb([case[:2] for case in each], function))


def test_a_magnitude_is_never_dropped():
    cases = [
        (text, tag(locale), value)
        for locale in LOCALES
        for value in (size * 10**power for power in range(3, 14) for size in (1, 2, 5))
        for text in (
            format_compact_decimal(value, locale=locale),
            format_compact_decimal(value, format_type="long", locale=locale),
            format_compact_currency(value, "EUR", locale=locale),
        )
    ]
    found = on_duckdb([case[:2] for case in cases])
    assert [case for case, value in zip(cases, found, strict=True) if value not in (None, case[2])] == []


@pytest.fixture(scope="module")
def pages():
    """For each locale, rows of an amount and a date in markup, with their values."""
    random, written = Random(2), {}
    for locale in LOCALES:
        mark, rows = get_decimal_symbol(locale), []
        for markup in MARKUPS:
            text, value, _ = some_amount(random, locale)
            pieces = re.fullmatch(rf"(\D*)(\d.*){re.escape(mark)}(\d\d)(\D*)", escape(text)).groups()
            amount = markup.format(
                mark=mark, **dict(zip(("before", "whole", "cents", "after"), pieces, strict=True))
            )
            text, day = some_date(random, locale)
            rows.append((amount, value, random.choice(DATE_MARKUPS).format(escape(text)), day))
        written[tag(locale)] = rows
    return written


def test_markups(pages, store_of):
    rows = [(lang, *row) for lang, each in pages.items() for row in each]
    cells = "".join(
        f"<tr><td>Item {at}<td lang={row[0]}>{row[1]}<td lang={row[0]}>{row[3]}"
        for at, row in enumerate(rows)
    )
    store = store_of({"page": f"<table cellpadding=6><tr><th>Name<th>Price<th>Day{cells}</table>"})
    query = 'for r in Record("Price") return {price: number(r["Price"]), day: date(r["Day"])}'
    found, native = (list(store.run(query, engine=engine)) for engine in ("duckdb", "native"))
    assert found == native
    judge("amounts in markup", [row[:3] for row in rows], [row["price"] for row in found])
    judge("dates in markup", [(row[0], *row[3:]) for row in rows], [row["day"] for row in found])


def test_the_locale_data_is_current():
    script = runpy.run_path(str(Path(__file__).parent.parent / "scripts/locale_data.py"))
    assert script["TARGET"].read_text("utf-8") == script["source"](), "run python scripts/locale_data.py"
