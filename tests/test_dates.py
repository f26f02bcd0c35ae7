"""date() and currency() read what a person would, on both engines, and never guess."""

import random
from datetime import date

from notation import engines, misread, on_duckdb, on_native

# fmt: off
FOURTH_OF_MARCH = {
    None: [
        "2026-03-04", "2026-03-04T23:30:00-08:00", "2026-03-04T23:30:00.123Z", "2026-03-04 10:00:00+0100",
        "2026/3/4", "2026.03.04", "March 4, 2026", "Mar. 4 2026", "4 MARCH 2026", "04-Mar-2026", "04-Mar-26",
        "Wednesday, March 4th, 2026", "the 4th of March, 2026", "Wed, 04 Mar 2026 10:00:00 GMT", "4Mar2026",
        "Posted on March 4, 2026 by April Jones", "March 4, 2026 at 5:30 p.m. EST", "5pm, 4 March 2026",
        "Wed Mar 4 10:00:00 UTC 2026", "4 March 2026 (age 45)[2]", "March 4, 2026¹",
        "4. März 2026, 10.30 Uhr",
        "4 de marzo de 2026", "mercredi 4 mars 2026 à 10h30", "4 марта 2026 г.", "2026年3月4日(水) 10時30分",
        "2026년 3월 4일", "２０２６年３月４日", "٤ مارس ٢٠٢٦", "March 4, 2026, 10:00 - 12:00", "2026 Mar 4",
    ],
    "en-us": ["3/4/2026", "03/04/26", "03-04-2026 5:00 PM"],
    "en-gb": ["04/03/2026", "4.3.26"],
    "de": ["04.03.2026", "4. 3. 2026", "Mi., 04.03.26, 10:00"],
    "es": ["4/3/2026", "mar, 4 mar 2026"],
    "en-br": ["4/3/2026"],
    "ja": ["26/03/04"],
}
NO_DATE = [
    "", "03/04/2026", "03/04/26", "25/12/24", "March 4", "March 2026", "2026", "March 4 - March 9, 2026",
    "March 4–9, 2026", "4-9 March 2026", "2026-03-04 to 2026-03-09", "March 4, 2026 – present", "3 days ago",
    "30 February 2026", "2026-13-01", "13/13/2026", "5 reviews in March 2026", "4 March 26", "1404/12/13",
    "1.2.3", "192.168.1.1", "555-12-1234", "4/3-2026", "4 listopada 2026", "March 4 or 5, 2026", "20260304",
]
DATES = [
    *((text, lang, date(2026, 3, 4)) for lang, texts in FOURTH_OF_MARCH.items() for text in texts),
    *((text, None, None) for text in [None, *NO_DATE]),
    ("25/12/2026", "en-us", date(2026, 12, 25)), ("12/25/99", None, date(1999, 12, 25)),
    ("05/05/2026", None, date(2026, 5, 5)), ("03/04/2026", "en", None), ("03/04/2026", "en-ca", None),
    ("3/4/55", "en-us", None), ("4 listopada 2026", "pl", date(2026, 11, 4)), ("4/3/2569", "th", None),
    ("4 listopada 2026", "hr", date(2026, 10, 4)), ("1er mai 1789", "fr", date(1789, 5, 1)),
    ("9999-12-31", None, date(9999, 12, 31)),
]
CURRENCIES = [
    ("1.299,50 €", None, "EUR"), ("EUR 1,299.50", None, "EUR"), ("EUR", None, "EUR"), ("£5", "en", "GBP"),
    ("$12", None, None), ("$12", "en", None), ("$12", "en-us", "USD"), ("$12", "fr-ca", "CAD"),
    ("$12", "de-de", None), ("$12 CAD", "en-us", "CAD"), ("AUD $12", "en-us", "AUD"), ("US $12", None, "USD"),
    ("12 $ US", "fr-ca", "USD"), ("R$ 12", None, "BRL"), ("¥500", None, None), ("￥500", "ja", "JPY"),
    ("¥500", "zh-cn", "CNY"), ("500円", None, "JPY"), ("12 kr", None, None), ("12 kr.", "da", "DKK"),
    ("12 kr", "no", "NOK"), ("Rs. 500", None, None), ("Rs. 500", "en-in", "INR"), ("R499", "en-za", "ZAR"),
    ("R499", "en", None), ("12 zł/kg", None, "PLN"), ("€10–€20", None, "EUR"), ("€12 ($14)", None, None),
    ("€12 / £10", None, None), ("5 M€", None, "EUR"), ("5 Ft", "en", None), ("500 Ft", "hu", "HUF"),
    ("TOP 10", None, None), ("5 Kg", None, None), ("12", "en-us", None), ("S/ 12", None, "PEN"),
    ("$12 OFF", "en-us", "USD"), ("£12 VAT", None, "GBP"), ("١٢ د.إ.", None, "AED"), (None, "de", None),
    ("Price (USD)", None, "USD"), ("from 5 USD a day", None, "USD"), ("SOS call in 5 days", None, None),
    ("2 TL Salz", "de", None), ("2 TL", "tr", "TRY"),
]
# fmt: on


@engines
def test_dates(engine):
    assert misread(engine, DATES, "date") == []


@engines
def test_currencies(engine):
    assert misread(engine, CURRENCIES, "currency") == []


def spliced(cases, count):
    """The start of one text with the end of another, which is often nearly right."""
    pick, texts = random.Random(3), [text for text, _, _ in cases if text]
    for _ in range(count):
        one, other = pick.sample(texts, 2)
        text = one[: pick.randint(0, len(one) + 9)] + other[pick.randint(0, len(other) + 9) :]
        yield text, pick.choice(cases)[1]


def test_engines_agree():
    for function, cases in (("date", DATES), ("currency", CURRENCIES)):
        inputs = list(spliced(cases, 2000))
        found = list(zip(inputs, on_duckdb(inputs, function), on_native(inputs, function), strict=True))
        assert [each for each in found if each[1] != each[2]] == []
        assert sum(value is not None for _, value, _ in found) > 200
