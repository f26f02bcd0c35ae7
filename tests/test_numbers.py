"""number() reads what a person would, on both engines, and never gives a wrong number."""

import random
import unicodedata

import duckdb
import pytest
from sqlglot import exp

from raq2sql.compiler.numbers import number as sql_number
from raq2sql.interpreter.numbers import number as native_number

# fmt: off
ENGLISH = {
    "0": 0, "7": 7, "007": 7, "1234": 1234, "1,234": 1234, "1.234": 1.234, "1,234.50": 1234.5, ".5": 0.5,
    "1.234,50": 1234.5, "1.234.567": 1234567, "12,5": 12.5, "0,123": 0.123, "1 234,5": 1234.5,
    "1\u202f234\u00a0€": 1234, "1'234.50": 1234.5, "12,34,567.5": 1234567.5, " 12\n": 12,
    "999999999999999": 999999999999999, "3.14159265358979323846": 3.141592653589793,
    "$12.50": 12.5, "$.50": 0.5, "US $12": 12, "R$ 1.234,50": 1234.5, "USD 12": 12, "12 USD": 12,
    "Rs.500": 500, "Rs. 1,23,456": 123456, "CHF 1’234.–": 1234, "12,-": 12, "1.234,- €": 1234, "12 zł": 12,
    "12円": 12, "￥１，２３４": 1234, "$5/month": 5, "$5 per month": 5, "€5 / mo.": 5,
    "-5": -5, "−5": -5, "–5.5": -5.5, "+5": 5, "-$5": -5, "$-5": -5, "- 5 %": -5, "-.5": -0.5,
    "(5)": -5, "$ (1,234)": -1234, "( 1,234 )": -1234, "(12.5)%": -12.5, "(12.5%)": -12.5, "$(0.05)": -0.05,
    "($5)": -5, "(1,234": -1234, "(+5%)": 5, "(-5%)": -5, "$(0.05) per share": -0.05, "(12 EUR)": -12,
    "45%": 45, "3 kg": 3, "3kg": 3, "12 pages": 12, "5 m": 5, "5 mm": 5, "5 miles": 5, "5 mi": 5, "2 L": 2,
    "12 fl. oz.": 12, "90 km/h": 90, "-3 °C": -3, '15.6"': 15.6, "7 in stock": 7, "12V": 12, "16 GB": 16,
    "5 millimeters": 5, "3 novels": 3, "12 Seiten": 12, "5 шт.": 5, "250 ml": 250,
    "١٢٣": 123, "١٬٢٣٤٫٥": 1234.5, "۱۲٫۵": 12.5, "\u200f١٢ ر.س": 12, "१,२३,४५६": 123456, "๑๒ บาท": 12,
    "$1,234⁵⁰": 1234.5, "$12.⁹⁹": 12.99, "1.234⁵⁰ €": 1234.5, "12€⁹⁹": 12.99, "$12⁹⁹*": 12.99,
    "12.5¹": 12.5, "12⁽¹⁾": 12, "5%²": 5, "120 m²": 120, "120m²": 120, "$12²": 12, "1,234²": 1234, "42¹": 42,
    "$12.50¹²": 12.5, "12*": 12, "12 †": 12, "1,234[1]": 1234, "12 [a][2]": 12, "(1,234)⁽²⁾": -1234,
}
NO_NUMBER = [
    "", " ", "—", "-", "$", "n/a", "NaN", "inf", "1e5", "0x1F", "1_000", "--5", "+-5", "±5", "5)", "12-",
    "1.2M", "5k", "5 K", "5m", "$5 m", "£5bn", "5 m €", "5 M€", "5 TEUR", "$5MM", "₹5 L", "2 Cr", "3 lakh",
    "3 million", "$3 Billion", "$(3) million", "1,2 Mio.", "2 Mrd. €", "3 millones", "3 milhões", "5 mil",
    "2 miljoen", "3 milliards", "5 тыс. руб.", "2 млн", "3万", "3万円", "1.2億", "5만원", "٣ مليون", "5 ألف",
    "$10-$20", "10–20", "10 to 20", "4.5 of 5", "4.5/5", "5 or more", "10+", "<5", "~5", "1/2", "1½", "2 x 3",
    "May 5", "5 May", "5 Sept.", "5 janvier", "5 de mayo", "5 мая", "5月", "5th", "2020-01-02", "1/2/2020",
    "02.01.2020", "3 days ago", "12:30", "5 pm", "5a.m.", "12.30 Uhr", "1.2.3", "v1.2", "A12", "12B", "#12",
    "555-1234", "(555) 123 4567", "+1 234 567 890", "02134", "123 Main Street", "(2019)", "(12 reviews)",
    "1,23,4", "12,34.5", "1 23", "1,234 567", "1.234.56", "1234567890123456", "1,234,567,890,123,456",
    "10³", "2¹⁰", "10⁻³", "1,234⁵⁰", "$12⁵⁰⁰", "S/.500",
]
BY_LANGUAGE = [
    ("1.234", "de", 1234), ("1,234", "de", 1.234), ("1,234", "de-ch", 1234), ("1.234 €", "es", 1234),
    ("1.234", "es-mx", 1.234), ("1,234", "pt-br", 1.234), ("1,234", "ja", 1234), ("1,234", "fil", 1234),
    ("12.5", "de", 12.5), ("0.123", "de", 0.123), ("1,234.5", "fr", 1234.5), ("1 234.567", "fr", 1234.567),
    ("1,234,567", "de", 1234567), ("١٫٢٣٤", "fr", 1.234), ("1,234", "", 1234),
]
# fmt: on
CASES = [
    *((text, None, value) for text, value in ENGLISH.items()),
    *((text, None, None) for text in [None, *NO_NUMBER]),
    *BY_LANGUAGE,
]


def on_duckdb(inputs):
    sql = sql_number(exp.column("text"), exp.column("lang")).sql("duckdb")
    rows = ", ".join(exp.convert(pair).sql("duckdb") for pair in inputs)
    found = duckdb.connect().execute(f"SELECT {sql} FROM (VALUES {rows}) AS t(text, lang)").fetchall()
    return [value for (value,) in found]


def on_native(inputs):
    return [native_number(text, lang) for text, lang in inputs]


engines = pytest.mark.parametrize("engine", [on_duckdb, on_native])


def generated_inputs(count, seed=1):
    """Texts that are numbers or nearly so."""
    pick = random.Random(seed)
    before = ["", "", "", "", "$", "-", "−", "+", "(", "( ", "€ ", "USD ", "Rs.", "US$", "A", " ", "S/"]
    groups = ["0", "1", "5", "12", "20", "07", "123", "234", "500", "000", "2019", "١٢", "４", "1234567"]
    marks = [",", ",", ",", ".", ".", ".", " ", "'", "\u00a0", "٫", "٬", ""]
    after = ["", "", "", "", ")", " )", "%", " €", " kg", "m", " m", " M", " May", " EUR", ",-", ".", "/mo"]
    after += ["¹", "²", "⁵⁰", "⁽¹⁾", "*", "[1]", "万", "円", " of", " Big", " zł", "-"]

    def some(pieces, most):
        return "".join(pick.choices(pieces, k=pick.randint(0, most)))

    def figure():
        rest = (pick.choice(marks) + pick.choice(groups) for _ in range(pick.choice([0, 1, 1, 1, 2, 2, 3])))
        return pick.choice([*groups, ""]) + "".join(rest)

    langs = [None, "en-us", "de", "de-ch", "fr"]
    return [(some(before, 2) + figure() + some(after, 3), pick.choice(langs)) for _ in range(count)]


@engines
def test_cases(engine):
    found = engine([(text, lang) for text, lang, _ in CASES])
    assert [(case, value) for case, value in zip(CASES, found, strict=True) if value != case[2]] == []


@engines
def test_digits_of_every_living_script(engine):
    digits = [chr(point) for point in range(0x10000) if chr(point).isdecimal()]
    assert engine([(digit, None) for digit in digits]) == [unicodedata.decimal(digit) for digit in digits]


@engines
def test_zero_has_no_sign(engine):
    assert list(map(str, engine([("(0)", None), ("-0.0", None)]))) == ["0.0", "0.0"]


@engines
def test_reads_back_what_was_written(engine):
    pick = random.Random(2)
    styles = [(None, ",", "."), ("de", ".", ","), ("fr", "\u202f", ","), ("de-ch", "’", "."), ("en", "", ".")]
    inputs, values = [], []
    for _ in range(1000):
        lang, group, point = pick.choice(styles)
        figure = f"{pick.random() * 10 ** pick.randint(0, 12):,.{pick.randint(0, 4)}f}"
        frame, sign = pick.choice([("{}", 1), ("${}", 1), ("{} kg", 1), ("−{} €", -1), ("$ ({})", -1)])
        inputs.append((frame.format(figure.translate({ord(","): group, ord("."): point})), lang))
        values.append(sign * float(figure.replace(",", "")))
    assert engine(inputs) == values


def test_engines_agree():
    inputs = generated_inputs(8000)
    pairs = list(zip(inputs, on_duckdb(inputs), on_native(inputs), strict=True))
    assert [pair for pair in pairs if pair[1] != pair[2]] == []
    assert sum(value is not None for _, value, _ in pairs) > 1000
