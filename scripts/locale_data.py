"""Write raq2sql/model/cldr.py from the Unicode CLDR, as Babel ships it.

    python scripts/locale_data.py

Reading every locale takes seconds, which is too long to do whenever a query runs.
"""

import re
import textwrap
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from itertools import groupby
from pathlib import Path

from babel import Locale, localedata
from babel.core import get_cldr_version, get_global
from babel.dates import format_date
from babel.numbers import get_decimal_symbol, get_territory_currencies

TARGET = Path(__file__).parent.parent / "raq2sql/model/cldr.py"
ANY, DOUBT, FILLER = "*", "?", "-"  # as in locales.py, which can't be imported before this has run
Choices = dict[str, str]  # a value for each of some locales

TODAY = date(2026, 1, 1)  # fixed, so that the output depends on Babel alone
USUAL_SHARE = 0.85  # of a language's regions, for their order of day and month to be the language's
# Their short words are read on any page. Those of other languages are too often something else.
WIDESPREAD = {"en", "de", "es", "fr", "it", "nl", "pt", "ru", "sv"}
COMMON_WORDS = {"set", "min", "mile", "miles", "den", "din", "ALL", "CUP", "TOP"}
SHORTEST_WORD = 3  # A shorter one means something only in its own language or region.
WELL_KNOWN_SIGNS = {
    "Rs",
    "kr",
    "Kr",
    "Fr",
    "Ft",
    "TL",
    "Dhs",
    "元",
}  # though they leave the currency in doubt
# What pages write and CLDR lacks.
MORE_FILLERS = ["st", "nd", "rd", "th", "of", "the", "day", "er", "o", "del", "года", "року"]
MORE_MONTHS = {"sept": 9, "mrz": 3, "setiembre": 9}
_MORE_SIGNS = """
Tk:BDT RM:MYR Rp:IDR RMB:CNY SFr:CHF NIS:ILS BTC:XBT ₿:XBT C$:CAD S$:SGD Euro:EUR euro:EUR euros:EUR £:GBP
₩:KRW lei:RON руб:RUB 円:JPY 원:KRW đ:VND VNĐ:VND บาท:THB KSh:KES Tsh:TZS Php:PHP
"""
MORE_SIGNS = dict(pair.split(":") for pair in _MORE_SIGNS.split())
MORE_LOCAL_SIGNS = "元:CN 元:TW Fr:CH Rs:IN р:RU Kr:NO TL:TR N:NG Dhs:AE SR:SA QR:QA KD:KW LE:EG"


@cache
def locales() -> list[Locale]:
    return [Locale.parse(name) for name in sorted(localedata.locale_identifiers())]


@cache
def official_locales() -> list[Locale]:
    spoken = get_global("territory_languages").values()
    official = {name.split("_")[0] for each in spoken for name, use in each.items() if use["official_status"]}
    return [each for each in locales() if each.language in official and len(each.language) == 2] + [
        Locale.parse(name) for name in ("fil", "fil_PH")
    ]


def likely_tag(language: str) -> str:
    """Such as de_Latn_DE."""
    return get_global("likely_subtags").get(language, "")


def home_of(language: str) -> str:
    return likely_tag(language).rpartition("_")[2]


def folded(text: str) -> str:
    """As the date and number readers fold it."""
    return re.sub(r"(?<=[ก-๛])\.", "", text).translate(str.maketrans("İΣς", "iσσ")).lower()


def words(text: str) -> set[str]:
    pieces = groupby(text, lambda character: unicodedata.category(character)[0] in "LM" or character in "׳॰")
    return {"".join(letters) for is_word, letters in pieces if is_word}


def by_locale(values: dict[Locale, str], of_language: Choices) -> Choices:
    """A region is listed only where it differs from its language."""
    usual_script_last = sorted(values, key=lambda each: f"_{each.script}_" in likely_tag(each.language))
    regional = {(each.language, each.territory): values[each] for each in usual_script_last if each.territory}
    return of_language | {
        f"{language}-{region.lower()}": value
        for (language, region), value in regional.items()
        if value != of_language.get(language)
    }


def decimal_marks() -> Choices:
    marks = {each: get_decimal_symbol(each) for each in locales()}
    # English is written with a point also where the region's standard asks for a comma.
    marks |= {each: DOUBT for each, mark in marks.items() if each.language == "en" and mark == ","}
    choices = by_locale(
        marks, {str(each): mark for each, mark in marks.items() if str(each) == each.language}
    )
    return {key: mark for key, mark in choices.items() if mark != "." or "-" in key} | {ANY: "."}


def date_orders() -> Choices:
    orders = {}
    for each in official_locales():
        pattern = re.sub("'[^']*'", "", each.date_formats["short"].pattern).lower()
        orders[each] = "".join(dict.fromkeys(re.findall("[dmy]", pattern)))
    languages = {str(each): order for each, order in orders.items() if str(each) == each.language}
    for language, order in list(languages.items()):
        found = [value for each, value in orders.items() if each.language == language]
        if sum(value in (order, "ymd") for value in found) < USUAL_SHARE * len(found):
            del languages[language]
    regions = {
        f"-{each.territory.lower()}": order
        for each, order in orders.items()
        if each.territory == home_of(each.language) and each.language in languages
    }
    return by_locale(orders, languages) | regions


def date_words() -> dict[str, Choices]:
    """A word that is written in only one month is its name. One that is written in several fills in."""
    meanings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for locale in official_locales():
        if any(len(words(name)) > 2 for name in locale.months["format"]["wide"].values()):
            continue  # a phrase, as in "the month that is tenth", whose words mean other things too
        written = [
            words(folded(" ".join(format_date(date(2026, month, 4), form, locale) for form in forms)))
            for month in range(1, 13)
            for forms in [("medium", "long", "MMM", "MMMM", "LLL", "LLLL")]
        ]
        counts = Counter(word for each in written for word in each)
        for month, each in enumerate(written, 1):
            for word in each:
                meanings[word][locale.language].add(f"m{month}" if counts[word] == 1 else FILLER)
    for word in MORE_FILLERS:
        meanings[word]["en"].add(FILLER)
    for word, month in MORE_MONTHS.items():
        meanings[word]["en"].add(f"m{month}")
    return {word: choices for word, each in meanings.items() if (choices := _for_word(word, each))}


def _for_word(word: str, meanings: dict[str, set[str]]) -> Choices:
    known = {language: min(each) for language, each in meanings.items() if len(each) == 1}
    is_distinct = len(word) > 3 or not word.isascii() or set(known.values()) == {FILLER}
    usual = {value for language, value in known.items() if is_distinct or language in WIDESPREAD}
    usual = {known["en"]} if "en" in known else usual
    if len(usual) != 1 or word in COMMON_WORDS:
        return known
    return {language: value for language, value in known.items() if value not in usual} | {ANY: min(usual)}


@cache
def magnitudes() -> dict[str, Choices]:
    languages: dict[str, set[str]] = defaultdict(set)
    for locale in official_locales():
        for by_plural in (
            *locale.compact_decimal_formats.values(),
            *locale.compact_currency_formats.values(),
        ):
            for pattern in (each.pattern for by_size in by_plural.values() for each in by_size.values()):
                if after := re.search(r"0\s*([^\s0;]+)", pattern):
                    for word in words(after[1]):  # letter case tells a short one from a unit
                        languages[word if len(word) < SHORTEST_WORD else folded(word)].add(locale.language)
    return {
        word: dict.fromkeys(each if len(word) < SHORTEST_WORD or word in COMMON_WORDS else [ANY], "1")
        for word, each in languages.items()
    }


def _sign(symbol: str) -> str:
    """Without its spaces, points and marks of direction."""
    symbol = symbol.translate(str.maketrans("￥￡￦＄", "¥£₩$"))
    return "".join(each for each in symbol if each != "." and unicodedata.category(each)[0] not in "ZC")


def currency_signs() -> dict[str, Choices]:
    regions = sorted({each.territory for each in locales() if each.territory})
    in_use = {region: get_territory_currencies(region, TODAY) for region in regions}
    codes = {code for region in regions for code in get_territory_currencies(region, date(2015, 1, 1), TODAY)}
    meanings: dict[str, set[str]] = defaultdict(set)
    local: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for locale in official_locales():
        for code, symbol in locale.currency_symbols.items():
            if code in codes:
                meanings[_sign(symbol)].add(code)
                if code in in_use.get(locale.territory, ()):
                    local[_sign(symbol)][locale.territory].add(code)
    for sign, region in (pair.split(":") for pair in MORE_LOCAL_SIGNS.split()):
        meanings[sign].add(in_use[region][0])
        local[sign][region].add(in_use[region][0])
    meanings |= {code: {code} for code in codes} | {sign: {code} for sign, code in MORE_SIGNS.items()}
    return {
        sign: choices
        for sign, found in meanings.items()
        if not re.fullmatch(r"|[KMBT]\W", sign)  # "5 M$" is five million
        if (choices := _for_sign(sign, found, local[sign]))
    }


def _for_sign(sign: str, codes: set[str], local: dict[str, set[str]]) -> Choices:
    regions = {region: min(each) for region, each in local.items() if len(each) == 1}
    choices = {f"-{region.lower()}": code for region, code in regions.items()}
    for language, group in groupby(official_locales(), lambda each: each.language):
        found = {regions[each.territory] for each in group if each.territory in regions}
        if (at_home := regions.get(home_of(language))) and found <= {at_home}:
            choices[language] = at_home
    is_short = sign.isalpha() and len(sign) < (SHORTEST_WORD if sign.isascii() else 2)
    is_word = is_short or sign in COMMON_WORDS or sign.lower() in magnitudes()
    if is_word and sign not in {*MORE_SIGNS, *WELL_KNOWN_SIGNS}:
        return choices
    usual = min(codes) if len(codes) == 1 and sign not in WELL_KNOWN_SIGNS else DOUBT
    return {key: code for key, code in choices.items() if code != usual} | {ANY: usual}


def _choices(choices: Choices) -> Iterator[str]:
    return (f"{key}:{value}" for key, value in sorted(choices.items()))


def _entries(table: dict[str, Choices]) -> Iterator[str]:
    for key, choices in sorted(table.items()):
        yield f"|{key}="
        yield from _choices(choices)


def _constant(name: str, pieces: Iterable[str]) -> str:
    lines = textwrap.wrap(" ".join(pieces), 100, break_on_hyphens=False, break_long_words=False)
    return f'{name} = """\\\n' + "".join(f" {line}\\\n" for line in lines) + '"""\n'


def source() -> str:
    heading = f'''"""Locale data from Unicode CLDR {get_cldr_version()}: © Unicode, Inc., Unicode License v3.

scripts/locale_data.py writes this file, and language/notation/locales.py explains its form.
"""

# ruff: noqa: E501
'''
    constants = [
        _constant("DECIMAL_MARKS", _choices(decimal_marks())),
        _constant("DATE_ORDERS", _choices(date_orders())),
        _constant("DATE_WORDS", _entries(date_words())),
        _constant("MAGNITUDES", _entries(magnitudes())),
        _constant("CURRENCY_SIGNS", _entries(currency_signs())),
    ]
    return "\n".join([heading, *constants])


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
