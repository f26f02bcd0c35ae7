"""`number`, `date` and `currency` as SQL macros, each a few named steps.

DuckDB keeps the macros and a compiled query calls them. Spark has none, so it gets their bodies in place.
"""

from raq2sql.compiler.notation import currencies, dates, numbers, text

# Each macro's head, such as "to_number(given, language := 'en')", and its body. A step comes before its uses.
MACROS = text.MACROS | dates.MACROS | numbers.MACROS | currencies.MACROS


def notation_statements() -> list[str]:
    return [f"CREATE OR REPLACE MACRO {head} AS {body}" for head, body in MACROS.items()]
