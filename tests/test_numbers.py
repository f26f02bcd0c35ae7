"""number() reads what a person would, on both engines, and never gives a wrong number."""

import random
import unicodedata

from notation import engines, misread, on_duckdb, on_native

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
    "249⁹⁹€": 249.99, "249⁹⁹ zł": 249.99, "€249⁹⁹*": 249.99, "249⁹⁹ lei": 249.99, "35€99": 35.99,
    "S/.500": 500,
    "$249.99/ea": 249.99, "$12₉₉": 12.99, "1.299,⁹⁹ €": 1299.99, "CHF 12⁵⁰": 12.5, "$1,299⁹⁹/mo": 1299.99,
    "48,210[note 2]": 48210, "48,210[⁷]": 48210, "48,210ᵇ": 48210, "48,210¹,²": 48210, "12%⁽ᵃ⁾": 12,
    "48,210[4][15]": 48210, "12 km²[3]": 12, "5[citation needed]": 5, "$9.99¹/mo": 9.99, "$9.99⁴/mo": 9.99,
    "£1,099.00 (inc. VAT)": 1099, "£1,099.00 + VAT": 1099, "£10 +20% VAT": 10,
    "12,50 € inkl. 19% MwSt.": 12.5,
    "1,200円(税込)": 1200, "R1,499.00": 1499, "R499": 499, "LKR 1,499.00": 1499, "Tk 1,499": 1499, "%12": 12,
    "Rs. 1,499/-": 1499, "1 499:-": 1499, "Rp 15.000": 15000, "15.000 ₫": 15000, "12,50 $ US": 12.5,
    "2½ cups": 2.5, "2 1/2 cups": 2.5, "1-1/4 in": 1.25, "¾": 0.75, "1/2 cup": 0.5, "2¹⁄₂": 2.5, "-1 ½": -1.5,
    "1,78⁹ €": 1.789, "$1.78⁹/gal": 1.789, "$3.49 9/10": 3.499, "1,78⁹": 1.789, "142.⁹p": 142.9,
    "10⁻⁶": 1e-6, "1.2 × 10⁶ m": 1.2e6, "6.6×10⁻³⁴": 6.6e-34, "1.5E-6": 1.5e-6, "5 cm⁻¹": 5, "5 min": 5,
    "▼ 1.7%": -1.7, "1.7% ▼": -1.7, "↓-2%": -2, "▲ 1.7%": 1.7, "1 set": 1, "5 Kg": 5, "500 g": 500,
    "35€ 99": 35.99, "35€,99": 35.99, "35:90 kr": 35.9, "35⁹⁰ kr/st": 35.9, "35⁹⁰ р.": 35.9, "12,5¹⁾": 12.5,
    "12.5*,†": 12.5, "12[注1]": 12, "$5 plus tax": 5, "₹5 (Inclusive of all taxes)": 5, "KSh 500": 500,
}
NO_NUMBER = [
    "", " ", "—", "-", "$", "n/a", "NaN", "inf", "1e5", "0x1F", "1_000", "--5", "+-5", "±5", "5)", "12-",
    "1.2M", "5k", "5 K", "5m", "$5 m", "£5bn", "5 m €", "5 M€", "5 TEUR", "$5MM", "₹5 L", "2 Cr", "3 lakh",
    "3 million", "$3 Billion", "$(3) million", "1,2 Mio.", "2 Mrd. €", "3 millones", "3 milhões", "5 mil",
    "2 miljoen", "3 milliards", "5 тыс. руб.", "2 млн", "3万", "3万円", "1.2億", "5만원", "٣ مليون", "5 ألف",
    "$10-$20", "10–20", "10 to 20", "4.5 of 5", "4.5/5", "5 or more", "10+", "<5", "~5", "1/2", "2 x 3",
    "May 5", "5 May", "5 Sept.", "5 janvier", "5 de mayo", "5 мая", "5月", "5th", "2020-01-02", "1/2/2020",
    "02.01.2020", "3 days ago", "12:30", "5 pm", "5a.m.", "12.30 Uhr", "1.2.3", "v1.2", "A12", "12B", "#12",
    "555-1234", "(555) 123 4567", "+1 234 567 890", "02134", "123 Main Street", "(2019)", "(12 reviews)",
    "1,23,4", "12,34.5", "1 23", "1,234 567", "1.234.56", "1234567890123456", "1,234,567,890,123,456",
    "10³", "2¹⁰", "1,234⁵⁰", "$12⁵⁰⁰",
    "$0.0₅123", "▼ 152.30", "152.30 ▼", "▼ +2%", "$5 (million)", "$5 [million]", "$5 million + VAT",
    "$10+ a day",
    "10 € 20 €", "12 € 24 months", "2 $10", "1,78¹ €", "3/4 stars", "12 25/12", "TOP 10", "Q1", "ISO 9001",
    "5 M$", "$12 (was $15)", "$12 (20% off)", "$12 $15", "12ᵇ30", "2⁻³", "5 tūkst.", "1,2 milj.", "5 Oktober",
    "10¹² Kg", "$5 (million, incl. tax)", "£10 (£12 inc. VAT)", "$0.₅123", "Euro 2012 qualifying",
]
BY_LANGUAGE = [
    ("1.234", "de", 1234), ("1,234", "de", 1.234), ("1,234", "de-ch", 1234), ("1.234 €", "es", 1234),
    ("1.234", "es-mx", 1.234), ("1,234", "pt-br", 1.234), ("1,234", "ja", 1234), ("1,234", "fil", 1234),
    ("12.5", "de", 12.5), ("0.123", "de", 0.123), ("1,234.5", "fr", 1234.5), ("1 234.567", "fr", 1234.567),
    ("1,234,567", "de", 1234567), ("١٫٢٣٤", "fr", 1.234), ("1,234", "", 1234),
    ("R1,499", "en-za", 1499), ("1,499", "en-za", None), ("1.234", "de-at", 1234), ("1.234", "es-419", 1.234),
    ("1.234", "zh-hant-tw", 1.234), ("▲5%", "ja", None), ("12 E", "hu", None), ("1299.500", "zxx", 1299.5),
    ("1.299", "zxx", 1.299), ("€1.299", "zxx", None), ("$1,299", "zxx", 1299),
]
# fmt: on
CASES = [
    *((text, None, value) for text, value in ENGLISH.items()),
    *((text, None, None) for text in [None, *NO_NUMBER]),
    *BY_LANGUAGE,
]


def generated_inputs(count, seed=1):
    """Texts that are numbers or nearly so."""
    pick = random.Random(seed)
    before = ["", "", "", "", "$", "-", "−", "+", "(", "( ", "€ ", "USD ", "Rs.", "US$", "A", " ", "S/"]
    groups = ["0", "1", "5", "12", "20", "07", "123", "234", "500", "000", "2019", "١٢", "４", "1234567"]
    marks = [",", ",", ",", ".", ".", ".", " ", "'", "\u00a0", "٫", "٬", ""]
    after = ["", "", "", "", ")", " )", "%", " €", " kg", "m", " m", " M", " May", " EUR", ",-", ".", "/mo"]
    after += ["¹", "²", "⁵⁰", "⁽¹⁾", "*", "[1]", "万", "円", " of", " Big", " zł", "-"]
    after += [
        "½",
        " 1/2",
        "⁹",
        "₉₉",
        "€99",
        " × 10⁻³",
        "e-3",
        "ᵇ",
        " (net)",
        " + VAT",
        " ▼",
        ":-",
        " Mio",
        "⁄",
    ]

    def some(pieces, most):
        return "".join(pick.choices(pieces, k=pick.randint(0, most)))

    def figure():
        rest = (pick.choice(marks) + pick.choice(groups) for _ in range(pick.choice([0, 1, 1, 1, 2, 2, 3])))
        return pick.choice([*groups, ""]) + "".join(rest)

    langs = [None, "en-us", "de", "de-ch", "fr", "en-za", "zxx"]
    return [(some(before, 2) + figure() + some(after, 3), pick.choice(langs)) for _ in range(count)]


@engines
def test_cases(engine):
    assert misread(engine, CASES, "number") == []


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
    inputs = generated_inputs(5000)
    pairs = list(zip(inputs, on_duckdb(inputs), on_native(inputs), strict=True))
    assert [pair for pair in pairs if pair[1] != pair[2]] == []
    assert sum(value is not None for _, value, _ in pairs) > 500
