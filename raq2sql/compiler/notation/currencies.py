"""`currency(x)`: look up each sign, and take the code if they all agree on one."""

from raq2sql.compiler.notation.text import once, quoted, rewritten
from raq2sql.language.notation import currencies
from raq2sql.model import cldr

_CODES = "currency_codes(currency_signs_apart(text_made_plain(given)), language)"

MACROS = {
    "currency_signs_apart(given)": rewritten("given", currencies.APART),
    "currency_codes(given, language)": f"""
        list_aggr(list_transform(
            regexp_extract_all(given, {quoted(currencies.SIGN)}),
            lambda its_sign:
                locale_entry({quoted(cldr.CURRENCY_SIGNS)}, replace(its_sign, '¤', ''), language)
        ), 'string_agg', '')""",
    "currency_agreed(codes)": """
        CASE WHEN regexp_matches(codes, '^[A-Z]') AND replace(codes, regexp_extract(codes, '^...'), '') = ''
        THEN regexp_extract(codes, '^...') END""",
    "to_currency(given, language := 'en')": f"""
        CASE WHEN length(given) <= {currencies.LONGEST_TEXT}
        THEN {once("all_codes", _CODES, "currency_agreed(all_codes)")} END""",
}
