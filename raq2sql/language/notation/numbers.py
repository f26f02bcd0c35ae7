"""How people write numbers. Four lists of rewrites bring an amount to one form, which is then judged.

In that form ¤ is any currency and * any footnote, ٫ is a mark that is surely decimal, ⏨ stands before a power
of ten, and ∔ before a fraction: "249⁹⁹ €[2]" becomes "249٫⁹⁹ ¤*".
"""

from raq2sql.language.notation.characters import (
    CURRENCY_SIGNS,
    LETTERS,
    LOWERED,
    NOTE_LETTERS,
    OTHER_LETTERS,
    RAISED,
    Rewrites,
)
from raq2sql.language.notation.currencies import LETTERED, LOCAL

LONGEST_TEXT = 60  # more is a sentence, and a risk to regex engines that backtrack
NUMERAL = r"[\d¼-¾⅐-⅞⁰-₉¹²³\x{660}-\x{1c59}\x{a620}-\x{abf9}０-９]"  # a text with none is passed over at once
POINT = "\u066b"  # the Arabic decimal mark, which is never a group mark

_SMALL = RAISED + LOWERED
_LEAD = r"[1-9]\d?\d?"
# Up to 15 digits, which a double holds exactly. Longer runs, and those padded with zeros, are ids.
_PLAIN_WHOLE = rf"0\d?\d?|[1-9]\d{{0,14}}|{_LEAD}(?:[ ']\d{{3}}){{1,4}}"
_COMMA_WHOLE = rf"(?:{_LEAD}(?:,\d{{3}}){{0,3}}|[1-9]\d?(?:,\d\d){{1,5}}),\d{{3}}"
_POINT_WHOLE = rf"{_LEAD}(?:\.\d{{3}}){{1,4}}"
WHOLE = f"(?:{_PLAIN_WHOLE}|{_COMMA_WHOLE}|{_POINT_WHOLE})"

# Nobody writes decimals of these, and their pages often have no `lang`, or an English one.
_LARGE_UNITS = "(?:Rp|IDR|VN[DĐ]|CLP|COP|[₫đ])"
CURRENCIES: Rewrites = (
    (rf"^({_LARGE_UNITS}\.? ?{_LEAD})\.(\d{{3}}(?:,-)?)$", r"\1'\2"),
    (rf"^({_LEAD})\.(\d{{3}} ?{_LARGE_UNITS})$", r"\1'\2"),
    (rf"(^|[^{LETTERS}])(?:{LETTERED})($|[^{LETTERS}])", r"\1¤\2"),
    (rf"^([-+( ]*)(?:{LOCAL})\.?( ?-?\d+[.,' ]\d\d)", r"\1¤\2"),
    (
        rf"^((?:\d|1[1-9]|[2-9]\d|\d[\d.,' ]{{2,}})[{RAISED}]{{2}} ?)(?:{LOCAL})\.?$",
        r"\1¤",
    ),  # 10¹² is a power
    (r"^([-+( ]*)R( \d|\d\d)", r"\1¤\2"),
    (f"[{CURRENCY_SIGNS}]", "¤"),
)

_GLYPHS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑"
NUMERATORS = (_GLYPHS + _SMALL, "11213123415113571" + "0123456789" * 2)
DENOMINATORS = (_GLYPHS + _SMALL, "23344555566788889" + "0123456789" * 2)
_TYPED_FRACTION = r"(?:1/[23468]|2/3|3/[48]|[57]/8|(?:1?[135]|[79])/16|[12]?[13579]/32)"
_MEASURES = r'(?:(?i:cups?|tsp|tbsp|teaspoons?|tablespoons?|lbs?|pounds?|oz|ounces?|inch|miles?)\b|["″])'
_POWER = rf"[⁻⁺]?[{RAISED}]{{1,2}}|\^[-+]?\d\d?"
FRACTIONS_AND_POWERS: Rewrites = (
    (r"(\d[.,]\d\d) ?[9⁹][/⁄][1¹₁][0⁰₀]", r"\1⁹"),  # the nine tenths of a fuel price
    (f" ?([{_GLYPHS}])", r" \1⁄\1"),
    (f"([{RAISED}]+)[/⁄]([\\d{_SMALL}])", r" \1⁄\2"),
    (rf"^([-+¤ ]*\d{{1,3}}[ -]{_TYPED_FRACTION})($|[^\d/])", r"\1∔\2"),
    (rf"^({_TYPED_FRACTION})( ?{_MEASURES})", r"\1∔\2"),
    (r"/(\d+)∔", r"⁄\1"),
    (rf"^([-+¤ ]*)([\d{_SMALL}{_GLYPHS}]+⁄)", r"\1 0 \2"),
    (rf"(\d)[ +-]+([\d{_SMALL}{_GLYPHS}]+⁄)", r"\1∔\2"),
    (rf"(\d) ?[×x·⋅*] ?10({_POWER})", r"\1⏨\2"),
    (rf"^([-+]?1)0(⁻[{RAISED}]{{1,2}}|\^[-+]?\d\d?)", r"\1⏨\2"),  # 10³ may be 10 with a footnote
    (r"^([-+]?\d(?:[.,]\d+)?)[eE]([-+]\d\d?)", r"\1⏨\2"),
    (r"^([-+]?\d\.\d+)[eE](\d\d?)", r"\1⏨\2"),
)

_CHARGES = "vat|tax(?:es)?|[ghp]st|iva|mwst|ust|tva|btw|kdv|moms|dph|pdv|shipping|delivery|versand"
_TAX = rf"(?:(?i:{_CHARGES})\b|НДС|税)"
_RATE = r"\d\d?(?:[.,]\d\d?)? ?% ?"
_FALL, _RISE = "[▼▽▾↓↘⬇🔻]", "[▲▴↑↗⬆🔺]"
_PERCENTAGE = r"(\d[\d.,]* ?%)"
NOTES: Rewrites = (
    (rf"([\d{_SMALL}¤*]) ?\(?(?i:\+|plus|in[ck]|ex|zzgl)[^\d¤]*(?:{_RATE})?{_TAX}[^\d¤]*$", r"\1"),
    (rf"(¤.*[a-z.(] ?){_RATE}({_TAX})", r"\1\2"),
    (rf"\[(?:[A-Za-z]{{1,2}}|[^\]]*(?:[\d{RAISED}]| needed)|[^\]]*\?)\]", "*"),
    (rf"[{RAISED}]+(?:(?:, ?|⁻)[{RAISED}]+)+|⁽[^⁾]*⁾|[{NOTE_LETTERS}†‡§]", "*"),
    (rf"([^{RAISED}])[{RAISED}]⁾", r"\1*"),
    (rf"[*{RAISED}](?:, ?[*{RAISED}])+", "*"),
    (r"(\d\D*?) ?[(\[]([^\d()\[\]¤%]+)[)\]]$", r"\1 \2"),  # words in brackets are judged like any others
    # Beside a price, an arrow says only how it has changed. Beside a percentage, it is the sign.
    (rf"^{_FALL} ?-?{_PERCENTAGE}$", r"-\1"),
    (rf"^-?{_PERCENTAGE} ?{_FALL}$", r"-\1"),
    (rf"^{_RISE} ?\+?{_PERCENTAGE}$", r"+\1"),
    (rf"^\+?{_PERCENTAGE} ?{_RISE}$", r"+\1"),
)
JAPANESE_MINUS = "▲"  # in accounts; elsewhere it is a rise

_CENTS = rf"([{RAISED}]{{2}}|[{LOWERED}]{{2}})"
CENTS: Rewrites = (
    (r"(\d)[.,] ?[-—]+($|\D)", rf"\1{POINT}0\2"),  # 12,-
    (r"(\d) ?(?::-|/[-=])($|\D)", r"\1\2"),
    (rf"^([-+( ]*{WHOLE})¤[.,]?(\d\d)([^\d¤%{_SMALL}]*)$", rf"\1{POINT}\2¤\3"),  # 35€99
    (rf"^([-+( ]*{WHOLE})(?:¤ (\d\d)|:(\d\d) ?¤)$", rf"\1{POINT}\2\3¤"),  # 35€ 99, 35:90 kr
    (rf"^([-+( ]*{WHOLE})[.,]? ?¤ ?{_CENTS}", rf"\1{POINT}\2¤"),
    (rf"^([-+( ]*{WHOLE})[.,]? ?{_CENTS}(\*? ?¤)", rf"\1{POINT}\2\3"),
    (rf"^([-+( ]*¤[-+(¤ ]*{WHOLE})[.,]? ?{_CENTS}", rf"\1{POINT}\2"),
    # Fuel has a raised last decimal.
    (r"^([¤ ]*\d)[.,](\d\d⁹)($| ?(?i:per |/ ?gal|/ ?l))", rf"\1{POINT}\2\3"),
    (r"^(\d)[.,](\d\d[⁰⁴-⁹] ?¤)", rf"\1{POINT}\2"),
    (r"^([¤ ]*\d+)[.,](⁹)", rf"\1{POINT}\2"),
)

_FIGURE = (
    rf"{WHOLE}{POINT}[\d{_SMALL}]+|(?:{_PLAIN_WHOLE})(?:[.,]\d+)?|{_COMMA_WHOLE}(?:\.\d+)?|"
    rf"{_POINT_WHOLE}(?:,\d+)?|\.\d+"
)
_PART = rf"(?:[\d{_SMALL}]{{1,2}}|[{_GLYPHS}])"
_BEFORE = r" *(?:\( ?)?(?:[-+] *)?(?:(?:¤ *)+(?:[-+(] *)?|% ?(?:- ?)?)?"
_UNIT = rf'[ /]*[{LETTERS}¤%‰°℃"″](?:[.²³]|⁻[¹²³])?'
_AFTER = rf"(?:{_UNIT}| ?[*{RAISED})])*"
SHAPE = rf"{_BEFORE}(?:(?:{_FIGURE})(?:⏨(?:{_POWER}|[-+]?\d\d?))?|\d{{1,3}}∔{_PART}⁄{_PART}){_AFTER}"

# After a number, these show that it is not the whole amount, or no amount at all. CLDR adds each language's
# months and words for thousands and more.
_WORDS = (
    r"[kb]|[bmt]l?n|mi[oa]s|mr?ds?|ts?d|tis|bi|[mt]kr|[kmt](?:eur|usd|[sdn][eko]k)|hundreds?|thousands?|"
    r"dozens?|grand|lakhs?|lacs?|cr|crores?|(?:m|b|tr|quadr)[ií]l+[ijhy]?(?:[oóõã]|[aá]r)\S*|rb|jt|tr|"
    r"[ap]\.?m|uhr|ago|and|or|to|of|out|de|bis|plus|half"
)
_UNSPACED = "[十百千万萬亿億兆京半月時时点點천만억조백월시]|พัน|หมื่น|แสน|ล้าน"  # in scripts with no spaces
_SHORT_MAGNITUDES = "(?i:mm?|mi|t|l)"  # units beside a plain number, magnitudes beside money
SPOILERS = "|".join(
    [
        rf"[\d /.¤*{_SMALL})](?:(?i:{_WORDS})(?:$|[^{LETTERS}])|{_UNSPACED})",
        rf"\d ?(?i:st|nd|rd|th)(?:$|[^{LETTERS}])",
        rf"\d(?:[mtC-KN-UX-Z]| ?(?:MM?|T))(?:$|[^{LETTERS}/²³])",  # 5m, 12F, 5 M
        rf"¤.*\d[ )]*{_SHORT_MAGNITUDES}\b|\d[ )]*{_SHORT_MAGNITUDES}\.? ?(?:¤|dollar)",
        r"\d.*(?:[A-Z][a-z]+ [A-Z][a-z]+(?:$|[^A-Za-z])|(?: [^ ]+){5})",  # a name or a sentence is no unit
        rf"\(.*\d[^)]*(?:[a-z{OTHER_LETTERS}]|[A-Z]{{4}})|^\((?:19|20)\d\d\)",  # an aside is no loss
        r"^[^(]*\)|\).*\)|\(.*\(",
        rf"^[-+( ]*\d\d?[{RAISED.replace('¹', '')}](?:$|[^{RAISED}])|[{_SMALL}]{{3}}",  # a power
        # These may be cents or a last decimal, or a footnote.
        rf"^[^\d.]*{WHOLE} ?[{RAISED}]{{2}}|^\d[.,]\d\d[{RAISED}] ?¤",
        r"^¤ (?:19|20)\d\d [A-Za-z]",  # Euro 2012 qualifying
        r"^\+[\d ]{10,}$",  # a phone number
    ]
)
NEXT_WORD = rf"[\d{_SMALL}][ )*¤]*([{LETTERS}]+)"
SHORTEST_WORD = 3  # The table of magnitudes has shorter ones in their own letter case.
MAY_BE_A_DAY = rf"^\d\d? ?[{LETTERS}]"

FIGURE = rf"\.\d+|\d(?:[\d.,' ]*\d)?(?:{POINT}[\d{_SMALL}]+)?"
AMBIGUOUS = rf"{_LEAD}[.,]\d{{3}}"
LAST_MARK_AS_POINT: Rewrites = ((r"[.,](\d+)$", rf"{POINT}\1"),)
NO_GROUP_MARKS: Rewrites = (("[.,' ]", ""),)
EXPONENT = rf"⏨\^?([-+⁻⁺]?[\d{RAISED}]+)"
PLAIN_DIGITS = (f"{POINT}⁻⁺{_SMALL}", ".-+" + "0123456789" * 2)
NUMERATOR, DENOMINATOR = f"∔({_PART})⁄", f"⁄({_PART})"
NEGATIVE = r"^\D*-|^[^\d+]*\([^+]*$"
