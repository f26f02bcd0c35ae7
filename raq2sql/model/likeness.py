"""The texts that are most like one that was not found."""

import re
from collections.abc import Iterable, Sequence
from heapq import nlargest

from rapidfuzz.distance.Indel import normalized_similarity

from raq2sql.model.folding import fold

_LEAST_LIKENESS = 0.62
_MOST_BEHIND_THE_BEST = 0.15
_LONGEST_COMPARED = 400


def closest_texts(sought: Sequence[str], texts: Iterable[str], most: int = 3) -> list[str]:
    """The texts that are close to any of those sought, with the best first. Equal texts count once."""
    wanted = [fold(each)[:_LONGEST_COMPARED] for each in sought]
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(texts) if wanted else ():
        spellings.setdefault(fold(text)[:_LONGEST_COMPARED], text)
    scores = {text: max(_likeness(each, folded) for each in wanted) for folded, text in spellings.items()}
    least = max(_LEAST_LIKENESS, max(scores.values(), default=0) - _MOST_BEHIND_THE_BEST)
    return [text for text in nlargest(most, scores, key=scores.__getitem__) if scores[text] >= least]


def has_words(text: str, words: str) -> bool:
    """Only Latin words must stand whole in the text, as other scripts may have no spaces."""
    return bool(words and words in text and re.search(f"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", text))


def _likeness(sought: str, text: str) -> float:
    """A text that holds the other is close however long it is."""
    likeness: float = normalized_similarity(sought, text)
    is_part = has_words(text, sought) or (len(text) > 2 and has_words(sought, text))
    return _LEAST_LIKENESS + likeness * (1 - _LEAST_LIKENESS) if is_part else likeness
