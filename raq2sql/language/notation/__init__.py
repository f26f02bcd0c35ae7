"""How people write numbers, dates and currencies: the data behind `number`, `date` and `currency`.

It is RE2 expressions and tables. The steps that use them are written once in SQL, in compiler/notation/, and
once for the reference executor, in interpreter/notation.py.
"""
