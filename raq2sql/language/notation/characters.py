"""The characters that figures are written in, and the first step of every reader: to make them plain."""

Rewrites = tuple[tuple[str, str], ...]  # each pattern in turn is replaced wherever it matches

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = "₀₁₂₃₄₅₆₇₈₉"
NOTE_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍ"
CURRENCY_SIGNS = r"$¢-¥֏؋৳฿៛₠-₿\x{fdfc}"

# Ranges compile many times faster than \pL does, and these leave out fractions, raised and circled digits.
OTHER_LETTERS = (
    r"µÀ-ÖØ-öø-\x{65f}\x{670}-\x{1cff}\x{1e00}-\x{1fff}\x{3041}-\x{30ff}\x{3380}-\x{9fff}\x{ac00}-\x{d7a3}"
)
LETTERS = f"A-Za-z{OTHER_LETTERS}"
FOLDED = ("İΣς", "iσσ")  # Engines disagree on the lower case of these.

# A script's digits run from a code point that ends in hex 0, but for these, which run from a 6.
DIGITS_FROM_SIX = ((0x966, 0xDEF), (0x1946, 0x194F))
FULL_WIDTH = (0xFF01, 0xFF5E)  # ASCII again, moved up
FULL_WIDTH_SHIFT = 0xFEE0
WIDE_SIGNS = ("￠￡￥￦\u066a\u060c", "¢£¥₩%,")  # with the Arabic percent sign and comma
FOREIGN = r"[\x{60c}\x{660}-\x{1c59}\x{a620}-\x{abf9}\x{ff01}-\x{ffe6}]"  # may be one of all those

PLAIN_MARKS: Rewrites = (
    (r"[\x{61c}\x{200b}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}\x{fe0f}]", ""),  # unseen
    (r"[\s\pZ]{2,}|[^\PZ ]|[\t-\r]", " "),
    ("[‐‑‒–−]", "-"),
    (r"[’\x{66c}]", "'"),
)
