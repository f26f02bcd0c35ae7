"""The steps that numbers, dates and currencies share, and ways to write their SQL.

DuckDB's nullif and array_to_string work out their argument twice, so these macros do without them.
"""

from raq2sql.language.notation import characters, locales
from raq2sql.language.notation.characters import FULL_WIDTH, FULL_WIDTH_SHIFT, Rewrites


def quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def rewritten(text: str, rewrites: Rewrites) -> str:
    for pattern, replacement in rewrites:
        text = f"regexp_replace({text}, {quoted(pattern)}, {quoted(replacement)}, 'g')"
    return text


def translated(text: str, mapping: tuple[str, str]) -> str:
    return f"translate({text}, {quoted(mapping[0])}, {quoted(mapping[1])})"


def once(name: str, value: str, body: str) -> str:
    """A macro's argument is worked out again at each use. A lambda's is not.

    DuckDB takes twice as long to plan with each lambda that is inside another, so none here is.
    """
    return f"list_transform([{value}], lambda {name}: {body})[1]"


_FROM_SIX = " OR ".join(
    f"unicode(glyph) BETWEEN {low} AND {high}" for low, high in characters.DIGITS_FROM_SIX
)
_TAG = "lower(coalesce(language, ''))"
_LANGUAGE = f"regexp_extract({_TAG}, {quoted(locales.LANGUAGE)})"
_REGION = f"'-' || regexp_extract({_TAG}, {quoted(locales.REGION)}, 1)"

MACROS = {
    "text_in_ascii(given)": rf"""
        CASE WHEN regexp_matches(given, {quoted(characters.FOREIGN)}) THEN list_aggr(list_transform(
            string_split({translated("given", characters.WIDE_SIGNS)}, ''),
            lambda glyph: CASE
                WHEN unicode(glyph) BETWEEN {FULL_WIDTH[0]} AND {FULL_WIDTH[1]}
                THEN chr(unicode(glyph) - {FULL_WIDTH_SHIFT})
                WHEN unicode(glyph) < 65536 AND regexp_matches(glyph, '\p{{Nd}}')
                THEN chr(unicode(glyph) % 16 + CASE WHEN {_FROM_SIX} THEN 42 ELSE 48 END)
                ELSE glyph END
        ), 'string_agg', '') ELSE given END""",
    "text_made_plain(given)": f"trim({rewritten('text_in_ascii(given)', characters.PLAIN_MARKS)}, ' ')",
    "text_folded(given)": f"lower({translated('given', characters.FOLDED)})",
    # The keys that fit are numbered, best first, and all that stands before the best is cut off.
    # This and the next give '' where nothing fits.
    "locale_choice(choices, language)": rf"""
        split_part(regexp_replace(
            replace(replace(replace(choices,
                ' ' || {_LANGUAGE} || {_REGION} || ':', ' 1:'),
                ' ' || {_LANGUAGE} || ':', ' 2:'),
                ' ' || {_REGION} || ':', ' 3:'),
            '^(?:.* 1:|.* 2:|.* 3:|.* [{locales.ANY}]:|.*)', '', 'g'), ' ', 1)""",
    "locale_entry(entries, word, language)": """
        CASE WHEN contains(entries, word || '=')
        THEN locale_choice(regexp_extract(split_part(entries, '|' || word || '=', 2), '^[^|]*'), language)
        ELSE '' END""",
}
