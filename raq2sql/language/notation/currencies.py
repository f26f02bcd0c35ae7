"""How people write currencies."""

import re

from raq2sql.language.notation.characters import CURRENCY_SIGNS, LETTERS, Rewrites
from raq2sql.language.notation.locales import ANY
from raq2sql.model import cldr

LONGEST_TEXT = 200


def _alternatives(signs: list[str]) -> str:
    """The table has "US$" and "دإ", and pages also write "US $" and "د.إ"."""

    def spelt(sign: str) -> str:
        if re.search("[ء-ي]|щд", sign):
            return r"\.?".join(sign)
        return re.sub(r"(?<=\w\w)(?=[$£¥])|(?<=[$£¥])(?=\w)|(?<=^F)(?=CFA)", " ?", sign).replace("$", r"\$")

    return "|".join(map(spelt, sorted(signs, key=len, reverse=True)))


_IS_KNOWN = {
    sign: ANY in choices
    for sign, _, choices in (entry.partition("=") for entry in cldr.CURRENCY_SIGNS.split("|")[1:])
    if re.search(r"\w", sign)
}
_KNOWN = [sign for sign, is_known in _IS_KNOWN.items() if is_known]
_CODE = f"(?:{'|'.join(sign for sign in _KNOWN if re.fullmatch('[A-Z]{3}', sign))})"
_SHORT_FORMS = [sign for sign in _KNOWN if not re.fullmatch("[A-Z]{3}|.*[$£¥₩₵฿].*", sign)]
# A point after a short form is part of it: "Rs.500" is not half a rupee.
LETTERED = rf"{_alternatives([each for each in _KNOWN if each not in _SHORT_FORMS])}|" + (
    rf"(?:{_alternatives(_SHORT_FORMS)})\.?"
)
# These are letters or words too, as R and TOP are.
LOCAL = _alternatives([sign for sign, is_known in _IS_KNOWN.items() if not is_known])

# Each sign is left as a word of its own, as the table spells it.
APART: Rewrites = (
    (rf"(\d ?)(?:[kKmM]|Mds?)([{CURRENCY_SIGNS}])", r"\1 \2"),  # 5 M€
    (rf"\b({_CODE}) ?[$¥]", r"\1 "),  # a code says which dollar is meant
    (rf"(?:[$¥]|\bkr\b)([\d.,' ]*{_CODE})\b", r" \1"),
    (r"\b([A-Z]{2}) ([$£¥])", r"\1\2"),
    (r"([$£¥]|\bF) (CFA|[A-Z]{2})\b", r"\1\2"),
    (r"\bS/", "PEN "),
    (r"\.", ""),
    # Letters count only beside a figure, in brackets or alone. Those get the mark ¤, which is a sign.
    (rf"(\d[-,: ]*)([{LETTERS}])", r"\1¤\2"),
    (rf"([{LETTERS}])([-( ]*\d)", r"\1¤\2"),
    (rf"(^|\()( ?[{LETTERS}]+)( *$|\))", r"\1\2¤\3"),
)
SIGN = f"[{LETTERS}]*[{CURRENCY_SIGNS}][{LETTERS}{CURRENCY_SIGNS}]*"
