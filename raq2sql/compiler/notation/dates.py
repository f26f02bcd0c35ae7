"""`date(x)`: drop the time, reduce the rest to an outline, and find the order of its parts."""

from raq2sql.compiler.notation.text import quoted, rewritten
from raq2sql.language.notation import dates
from raq2sql.language.notation.locales import FILLER
from raq2sql.model import cldr

MACROS = {
    "date_word(word, language)": f"locale_entry({quoted(cldr.DATE_WORDS)}, word, language)",
    "date_without_time(given)": rewritten("given", dates.TIMES_AND_NOTES),
    "date_figures(given)": rewritten("given", dates.FIGURES),
    "date_outline(given, language)": rf"""
        ' ' || list_aggr(list_transform(
            regexp_extract_all(given, {quoted(dates.PIECE)}),
            lambda piece: CASE WHEN regexp_matches(piece, '^\d') THEN piece
                ELSE replace(regexp_replace(date_word(piece, language), '^$', 'x', 'g'), '{FILLER}', '') END
        ), 'string_agg', ' ') || ' '""",
    "date_in_order(outline, language)": rewritten(
        f"locale_choice({quoted(cldr.DATE_ORDERS)}, language) || outline", dates.ORDERS
    ),
    "to_date(given, language := 'en')": f"""
        TRY_CAST(CASE
            WHEN regexp_full_match(given, {quoted(dates.MACHINE_FORM)}) THEN regexp_extract(given, '^[^T]*')
            WHEN length(given) <= {dates.LONGEST_TEXT} THEN regexp_extract(date_in_order(
                date_outline(date_figures(date_without_time(text_folded(text_made_plain(given)))), language),
                language
            ), {quoted(dates.ISO)})
        END AS DATE)""",
}
