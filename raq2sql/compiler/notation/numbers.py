"""`number(x)`: bring the text to one form, judge whether it is one amount, and read its figure."""

from raq2sql.compiler.notation.text import once, quoted, rewritten, translated
from raq2sql.language.notation import numbers
from raq2sql.language.notation.locales import DOUBT, MACHINE
from raq2sql.language.notation.numbers import POINT
from raq2sql.model import cldr

# Most figures are as plain as these, and skip all the steps. The first two read alike in every language.
_WHOLE, _LEAD = r"(?:0|[1-9]\d{0,8})", r"[1-9]\d?\d?"
_PLAIN = rf"-?[$£€]?(?:{_WHOLE}(?:\.\d\d?)?|{_LEAD}(?:,\d{{3}}){{1,3}}\.\d\d)%?"
_PLAIN_WITH_COMMA = rf"-?(?:€ ?)?(?:{_WHOLE}|{_LEAD}(?:\.\d{{3}}){{1,3}}),\d\d?(?: ?[€%])?"
_PLAIN_ENGLISH = rf"-?[$£€]?(?:0|{_LEAD}(?:,\d{{3}}){{0,3}})(?:\.\d{{1,6}})?%?"


def _part(pattern: str, digits: tuple[str, str]) -> str:
    return translated(f"regexp_extract(amount, {quoted(pattern)}, 1)", digits)


_REWRITTEN = "number_cents(number_notes(number_fractions(number_currencies(text_made_plain(given)))))"
_NEXT_WORD = f"regexp_extract(amount, {quoted(numbers.NEXT_WORD)}, 1)"
_DIGITS = translated(
    rewritten(
        f"""CASE WHEN regexp_matches(figure, '{POINT}') THEN figure ELSE
            CASE number_has_decimals(figure, amount, language)
                WHEN true THEN {rewritten("figure", numbers.LAST_MARK_AS_POINT)}
                WHEN false THEN figure END END""",
        numbers.NO_GROUP_MARKS,
    ),
    numbers.PLAIN_DIGITS,
)

MACROS = {
    "number_currencies(given)": rewritten("given", numbers.CURRENCIES),
    "number_fractions(given)": rewritten("given", numbers.FRACTIONS_AND_POWERS),
    "number_notes(given)": rewritten("given", numbers.NOTES),
    "number_cents(given)": rewritten("given", numbers.CENTS),
    "number_is_no_unit(word, amount, language)": f"""
        CASE WHEN word = '' THEN false
        WHEN locale_entry(
            {quoted(cldr.MAGNITUDES)},
            CASE WHEN length(word) < {numbers.SHORTEST_WORD} THEN word ELSE text_folded(word) END,
            language
        ) <> '' THEN true
        WHEN length(word) >= {numbers.SHORTEST_WORD}
            AND regexp_matches(amount, {quoted(numbers.MAY_BE_A_DAY)})
        THEN date_word(text_folded(word), language) LIKE 'm%'
        ELSE false END""",
    "number_is_one_amount(amount, language)": f"""
        CASE WHEN regexp_full_match(amount, {quoted(numbers.SHAPE)})
            AND NOT regexp_matches(amount, {quoted(numbers.SPOILERS)})
        THEN NOT number_is_no_unit({_NEXT_WORD}, amount, language)
        ELSE false END""",
    # Null where neither the figure nor the language tells.
    "number_has_decimals(figure, amount, language)": f"""
        CASE WHEN NOT regexp_full_match(figure, {quoted(numbers.AMBIGUOUS)})
        THEN NOT regexp_full_match(figure, {quoted(numbers.WHOLE)})
        ELSE CASE
            CASE WHEN language = '{MACHINE}' AND amount LIKE '%¤%' THEN '{DOUBT}'
            ELSE locale_choice({quoted(cldr.DECIMAL_MARKS)}, language) END
            WHEN ',' THEN figure LIKE '%,%'
            WHEN '{DOUBT}' THEN CASE WHEN figure LIKE '%,%' AND amount LIKE '%¤%' THEN false END
            ELSE figure LIKE '%.%' END
        END""",
    "number_digits(figure, amount, language)": _DIGITS,
    "number_size(amount, language)": f"""
        TRY_CAST(
            number_digits(regexp_extract(amount, {quoted(numbers.FIGURE)}), amount, language)
            || CASE WHEN amount LIKE '%⏨%'
                THEN 'e' || {_part(numbers.EXPONENT, numbers.PLAIN_DIGITS)} ELSE '' END
        AS DOUBLE)
        + CASE WHEN amount LIKE '%∔%'
            THEN TRY_CAST({_part(numbers.NUMERATOR, numbers.NUMERATORS)} AS DOUBLE)
            / nullif(TRY_CAST({_part(numbers.DENOMINATOR, numbers.DENOMINATORS)} AS DOUBLE), 0)
            ELSE 0 END""",
    "number_value(amount, language)": f"""
        CASE WHEN number_is_one_amount(amount, language) THEN number_size(amount, language)
            * CASE WHEN regexp_matches(amount, {quoted(numbers.NEGATIVE)}) THEN -1 ELSE 1 END END""",
    # Adding zero takes the sign off a zero.
    "to_number(given, language := 'en')": f"""
        CASE WHEN regexp_full_match(given, {quoted(_PLAIN)})
            OR (coalesce(language, '') IN ('', 'en', 'en-us', 'en-gb')
                AND regexp_full_match(given, {quoted(_PLAIN_ENGLISH)}))
        THEN TRY_CAST(regexp_replace(given, '[$£€%,]', '', 'g') AS DOUBLE)
        WHEN regexp_full_match(given, {quoted(_PLAIN_WITH_COMMA)})
        THEN TRY_CAST(replace(regexp_replace(given, '[€%. ]', '', 'g'), ',', '.') AS DOUBLE)
        WHEN length(given) > {numbers.LONGEST_TEXT} OR NOT regexp_matches(given, {quoted(numbers.NUMERAL)})
        THEN NULL
        WHEN language LIKE 'ja%' AND given LIKE '%{numbers.JAPANESE_MINUS}%' THEN NULL
        ELSE {once("one_form", _REWRITTEN, "number_value(one_form, language)")} END + 0""",
}
