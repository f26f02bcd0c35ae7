"""How people write numbers: the facts behind `number()`, as pieces of RE2 expressions."""

LONGEST_TEXT = 60  # more is a sentence, and a risk to regex engines that backtrack
MINUS = "-−–"  # opens a character class, so the hyphen is literal
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SPACES = r"\s\pZ\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}"  # with marks of direction
ARABIC_POINT = "\u066b"
PLAIN_GROUP_MARKS = " '’\u066c"  # never a decimal mark in any language

# Ranges compile many times faster than \pL does, and these leave out fractions, raised and circled digits.
OTHER_LETTERS = r"µÀ-ÖØ-öø-\x{65f}\x{670}-\x{1fff}\x{3041}-\x{30ff}\x{3380}-\x{9fff}\x{ac00}-\x{d7a3}"
LETTERS = f"A-Za-z{OTHER_LETTERS}"

CURRENCY_SIGNS = r"$¢-¥֏৳฿៛₠-₿\x{fdfc}￠￡￥￦"
_CODES = (
    "AED|ARS|AUD|BDT|BGN|BRL|BTC|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES|KRW|"
    "KWD|MAD|MXN|MYR|NGN|NOK|NZD|PEN|PHP|PKR|PLN|QAR|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR"
)
_SHORT_FORMS = r"(?:Rs|Rp|[Kk]r|S?Fr)\.?|RM|R |S/|zł|Kč|Ft|lei|руб|грн|\x{631}\.\x{633}|\x{62f}\.\x{625}"
CURRENCY = f"(?:[{CURRENCY_SIGNS}]|(?:[A-Z]{{2,3}} ?|[ACRS])[$¥]|{_CODES}|{_SHORT_FORMS})"

# Of a language tag in lower case. Some regions differ from their language.
COMMA_LANGUAGES = (
    "^(?:a[fz]|b[egs]|c[as]|d[ae]|e[lostu]|f[ior]|gl|h[ruy]|i[dst]|k[aky]|l[btv]|mk|n[blno]|p[lt]|r[ou]|"
    "s[klqrv]|tr|u[kz]|vi)(?:[-_]|$)"
)
POINT_REGIONS = "^(?:(?:de|it)[-_](?:ch|li)|es[-_](?:419|do|gt|hn|mx|ni|pa|pe|pr|sv|us))"

# A script's digits run from a code point that ends in hex 0, but for these, which run from a 6.
DIGITS_FROM_SIX = ((0x966, 0xDEF), (0x1946, 0x194F))
FULL_WIDTH = (0xFF01, 0xFF5E)  # ASCII again, moved up
FULL_WIDTH_SHIFT = 0xFEE0

# After a number, these words show that it is not the whole amount, or no amount at all.
_MAGNITUDES = (
    r"[kb]|[bmt]l?n|mi[lo]|mill|[bt]ril|bil|bi|mi[oa]s|mia|mr?ds?|mld|mlrd|ts?d|tys|tis|[mt]kr|"
    r"[kmt](?:eur|usd|[sdn][eko]k)|"
    r"(?:m|b|tr|quadr)[ií]l+[ijhy]?(?:[oóõã]|[aá]r)\S*|mil[el]?[ae]|hundreds?|thousands?|dozens?|grand|"
    r"lakhs?|lacs?|cr|crores?|tausend|tusen|duizend|tysi\S+|bin|ribu|rb|juta|jt|tr|triệu|tỷ|nghìn|ngàn|"
    r"тыс\S*|тис\S*|млн|млрд|трлн|м[иі]л+[иіь]\S*|χιλ|εκατ\S*|हज\S+|लाख|करो\S+|"
    r"[\x{623}\x{627}\x{622}]\x{644}\x{627}?\x{641}|\x{645}\x{6cc}?\x{644}\x{627}?[\x{64a}\x{6cc}]\S+|"
    r"\x{647}\x{632}\x{627}\x{631}|\x{5d0}\x{5dc}\x{5e3}|\x{5de}\x{5d9}\x{5dc}\x{5d9}\S+"
)
_DATES_AND_TIMES = (
    r"(?:jan|f[eé][bv]|m[aä]r|a[pbv]r|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|d[eéi][cz])"
    r"(?:r?uar[iy]?|r?ier|vier|ch|[sztoeiy]|zo|ile?|ust|t?i?emb(?:er|re)|t?[ou]b(?:er|re))?|"
    r"enero|febrero|ju[nl]io|ago|agosto|juin|juillet|août|gennaio|febbraio|maggio|giugno|luglio|"
    r"settembre|ottobre|maart|mei|(?:янв|фев|мар|апр|ма|ию|авг|сен|окт|ноя|дек)\S*я|марта|августа|"
    r"[ap]\.?m|uhr|st|nd|rd|th"
)
_JOINERS = "and|or|to|of|out|de|bis|plus|half"
SPOILING_WORDS = f"(?i:{_MAGNITUDES}|{_DATES_AND_TIMES}|{_JOINERS})"
# The same for scripts that put no space between words.
SPOILING_STARTS = "[十百千万萬亿億兆半月時时点點천만억조백월시]|พัน|หมื่น|แสน|ล้าน"
# Units beside a plain number, magnitudes beside money.
SHORT_MAGNITUDES = "(?i:mm?|mi|t|l)"
