"""The form of the tables in model/cldr.py. Each is one string, which SQL can search as it is.

Choices give a value for each of some locales: " de:, de-ch:. -br:, *:.". A page's `lang` takes that for its
language and region, or else for its language, its region, or any. A table has choices for each of its keys:
" |kr= *:? sv:SEK |€= *:EUR".
"""

ANY = "*"
DOUBT = "?"
FILLER = "-"  # a word that only fills in a date, as "de" does in "4 de marzo"
MACHINE = "zxx"  # the standard tag for what is in no language, which embedded data is read in

LANGUAGE = "^[a-z]*"
REGION = r"[-_]([a-z]{2}|\d{3})(?:[-_]|$)"
