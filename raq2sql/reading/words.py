"""English words that tell a label from a value where nothing else does, as in "Colour: Red Size: L"."""

import re

# The value of one of these may have a colon of its own.
_NAMING = "album article book chapter episode film headline movie name paper show song subject title topic"
_OTHERS = """
address age amount area artist author availability brand capacity category city class code color colour
company condition cost count country county currency date day department depth description diameter director
duration edition email fax finish fit format gender genre grade height id isbn item job language length
level location make manufacturer material model nationality number occupation origin owner phone place
platform position price product publisher quantity rank rating reference region role salary score sex size
sku source state status stock style team tel time total town trade type unit value version volume website
weight width year
"""
_TITLED = frozenset(_NAMING.split())
_LABELS = _TITLED | frozenset(_OTHERS.split())
_ARTICLE = re.compile(r"(?:A|An|The) [A-Z]")


def _last_word(text: str) -> str:
    return text.rstrip(" :：").rpartition(" ")[2].lower()


def is_usual_label(text: str) -> bool:
    """Whether it is a word or two that pages often use as a label."""
    return text.count(" ") < 2 and _last_word(text) in _LABELS


def names_a_work(label: str) -> bool:
    return _last_word(label) in _TITLED


def opens_a_subtitle(text: str) -> bool:
    return _ARTICLE.match(text) is not None
