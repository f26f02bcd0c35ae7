"""`number(x)` and `currency(x)` for the reference executor. It has no short cut for plain figures."""

from functools import lru_cache

from raq2sql.interpreter.notation import choice, entry, folded, has, made_plain, part, rewritten, translated
from raq2sql.interpreter.regexes import regex
from raq2sql.language.notation import currencies, numbers
from raq2sql.language.notation.locales import DOUBT, MACHINE
from raq2sql.language.notation.numbers import POINT
from raq2sql.model import cldr


@lru_cache(4096)
def number(text: str | None, lang: str | None) -> float | None:
    """The number that a person would read in `text`, or None."""
    if text is None or len(text) > numbers.LONGEST_TEXT or not has(numbers.NUMERAL, text):
        return None
    if numbers.JAPANESE_MINUS in text and (lang or "").startswith("ja"):
        return None
    steps = numbers.CURRENCIES, numbers.FRACTIONS_AND_POWERS, numbers.NOTES, numbers.CENTS
    amount = rewritten(made_plain(text), *steps)
    size = _size(amount, lang) if _is_one_amount(amount, lang) else None
    return 0 - size if size is not None and has(numbers.NEGATIVE, amount) else size


def currency(text: str | None, lang: str | None) -> str | None:
    if text is None or len(text) > currencies.LONGEST_TEXT:
        return None
    signs = regex(currencies.SIGN).findall(rewritten(made_plain(text), currencies.APART))
    codes = {entry(cldr.CURRENCY_SIGNS, sign.replace("¤", ""), lang) for sign in signs} - {None}
    return codes.pop() if len(codes) == 1 and DOUBT not in codes else None


def _is_one_amount(amount: str, lang: str | None) -> bool:
    if not regex(numbers.SHAPE).fullmatch(amount) or has(numbers.SPOILERS, amount):
        return False
    word = part(numbers.NEXT_WORD, amount)
    if len(word) < numbers.SHORTEST_WORD:
        return not entry(cldr.MAGNITUDES, word, lang)
    is_month = (entry(cldr.DATE_WORDS, folded(word), lang) or "").startswith("m")
    return not entry(cldr.MAGNITUDES, folded(word), lang) and not (
        is_month and has(numbers.MAY_BE_A_DAY, amount)
    )


def _size(amount: str, lang: str | None) -> float | None:
    figure = part(numbers.FIGURE, amount)
    has_decimals = POINT not in figure and _has_decimals(figure, "¤" in amount, lang)
    if has_decimals is None:
        return None
    if has_decimals:
        figure = rewritten(figure, numbers.LAST_MARK_AS_POINT)
    exponent = part(numbers.EXPONENT, amount) or "0"
    size = float(translated(f"{rewritten(figure, numbers.NO_GROUP_MARKS)}e{exponent}", numbers.PLAIN_DIGITS))
    if "∔" not in amount:
        return size
    numerator = int(translated(part(numbers.NUMERATOR, amount), numbers.NUMERATORS))
    denominator = int(translated(part(numbers.DENOMINATOR, amount), numbers.DENOMINATORS))
    return size + numerator / denominator if denominator else None


def _has_decimals(figure: str, is_money: bool, lang: str | None) -> bool | None:
    """Whether its last mark is a decimal one. None where neither the figure nor the language tells."""
    if not regex(numbers.AMBIGUOUS).fullmatch(figure):
        return not regex(numbers.WHOLE).fullmatch(figure)
    mark = DOUBT if lang == MACHINE and is_money else choice(cldr.DECIMAL_MARKS, lang)
    if mark == DOUBT:
        return False if is_money and "," in figure else None
    return ("," if mark == "," else ".") in figure
