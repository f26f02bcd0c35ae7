"""How likely it is that one label is another in other words."""

import re

from raq2sql.model.folding import fold, stem

_REWORDED, _QUALIFIED, _RELATED = 0.9, 0.55, 0.2

_SYNONYMS = (
    "price cost charge fee rate fare amount; name title; number no num nr id # code reference ref sku;"
    " description summary detail overview about; quantity qty count unit; weight mass; colour color shade;"
    " size dimension measurement; brand make maker manufacturer; author writer by; seller vendor supplier;"
    " company employer organisation organization firm; location place address where city venue;"
    " phone telephone tel; email mail; website site url link homepage; category type kind genre class;"
    " status state; stock availability available inventory; rating score stars; salary pay wage compensation;"
    " posted published issued released; updated modified revised changed; start begin opens from;"
    " end closes deadline due expires until; delivery shipping postage; carrier courier shipper;"
    " instructions directions method steps preparation; job position role vacancy; duration length time;"
    " warranty guarantee; comment note remark; customer client buyer; total sum; file document"
)
# Words that add nothing to a label, and words that make it the label of something else.
_FILLERS = (
    "the a an of for on in at to by our your this item product current date number no name info information"
)
_CONTRASTS = (
    "shipping delivery list old was previous last next original regular retail recommended tax vat min max"
    " minimum maximum average total package box gross discount extra other related similar used member not"
)


def _words(label: str) -> list[str]:
    """Without what stands in brackets, and without endings, so that `filed` and `filing` meet."""
    words = re.findall(r"[^\W_]+|#", stem(re.sub(r"(?<=\S) ?\([^)]*\)", "", label)))
    return [re.sub(r"(?<=\w{3})(ed|ing|ion|er|or|e)$", "", word) for word in words]


_MEANINGS = {word: number for number, group in enumerate(_SYNONYMS.split(";")) for word in _words(group)}
_FILLING, _CONTRASTING = set(_words(_FILLERS)), set(_words(_CONTRASTS))


def label_likeness(old: str, new: str) -> float:
    """From 0 to 1."""
    if stem(old) == stem(new):
        return 1
    one, other = _words(old), _words(new)
    if not (one and other):
        return 0
    if "".join(one) == "".join(other) or _are_initials(old, new) or _are_initials(new, old):
        return _REWORDED
    shared = [(a, b) for a in one for b in other if _mean_the_same(a, b)]
    dropped = set(one) - {a for a, _ in shared} - _FILLING
    added = set(other) - {b for _, b in shared} - _FILLING
    if not shared or (dropped | added) & _CONTRASTING:
        return 0
    if not (dropped or added):
        return _REWORDED
    is_telling = any(not {*pair} <= _FILLING for pair in shared)
    return _QUALIFIED if is_telling and not (dropped and added) else _RELATED


def _mean_the_same(one: str, other: str) -> bool:
    if one == other or _MEANINGS.get(one, -1) == _MEANINGS.get(other):
        return True
    short, long = sorted((one, other), key=len)
    if not short.isalpha() or len(short) < 2 or short in _FILLING:
        return False
    # An abbreviation is the start of a word, or its first letter and some of its consonants.
    is_contraction = not re.search("[aeiou]", short[1:]) and re.match(".*".join(short), long)
    return bool(is_contraction) or (
        3 <= len(short) <= 5 and long.startswith(short) and short not in _MEANINGS
    )


def _are_initials(short: str, long: str) -> bool:
    words = re.findall(r"[^\W\d_]+", fold(long))
    forms = (words, [word for word in words if word not in _FILLING])
    return any(
        len(each) > 1 and re.sub(r"\W", "", fold(short)) == "".join(w[0] for w in each) for each in forms
    )
