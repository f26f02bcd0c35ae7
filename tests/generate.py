"""Seeded random pages, and queries over the whole grammar."""

from random import Random

from raq2sql import QueryError
from raq2sql.language.checker import check
from raq2sql.language.plan import RELATIONS

LABELS = ["Price", "Name", "Age", "Größe", "合計", "מחיר"]
VALUES = ["$12.50", "1.234", "(40)", "3 kg", "Ann", "it's", "ANN", "7", "a: b", "٣٤", "100%", "x_y"]
VALUES += ["4.3.2026", "May 2, 2026", "5 €"]
# What a query asks for: the labels, and forms that match them only through a full stop or a plural.
SOUGHT = [*LABELS, "Price", "Name", "Age", "prices", "Name.", "Age(s)"]
PARAMETERS = {"label": "price:", "size": 15, "pattern": r"\d"}
DIRECTIONS = ["right_of", "right_of", "left_of", "above", "below", "below", "in_column", "inside"]
PATTERNS = [r"\d", "^[A-Z]", "(?i)price|age", r"(\d+)\.", r"^\w+:?$", r"\p{Nd}", "a|^$", r"(x)?\S+$"]
PATTERNS += ["^Anna?", "^Price|e$"]
EMBEDDED = [
    "",
    '<meta name=kind content=Ann><p itemscope itemtype=Offer><meta itemprop=price content="1.234"></p>',
    '<meta name=kind content=a><meta name=kind content=b><script type="application/ld+json">'
    '{"@type": "Offer", "price": "7 EUR", "until": "2026-04-01T10:00:00Z"}</script>',
]
METADATA = ['meta("kind")', 'embedded("Offer", "price")', 'embedded("offer", "Until")']
LOOKS = [
    *[""] * 4,
    ' class="k v"',
    ' class=v data-n="7" title=v',
    ' id=one style="font-size:22px;color:red"',
    ' lang=de data-n="1.234"',
    ' style="font-weight:bold"',
    ' style="text-decoration:line-through"',
]


def page(seed):
    random = Random(seed)
    pick = random.choice

    def cell(tag, texts=LABELS + VALUES):
        text = pick(
            [pick(texts)] * 7 + [f"<a href=/to{pick('12')}>{pick(texts)}</a>", f"{pick(texts)}<br>b", ""]
        )
        return f"<{tag}{pick(LOOKS)}>{text}</{tag}>"

    def table():
        columns = random.randint(2, 3)
        head = "".join(cell("th", LABELS) for _ in range(columns))
        rows = (
            f"<tr style=height:{pick([0, 0, 0, 90])}px>" + "".join(cell("td") for _ in range(columns))
            for _ in "123"
        )
        borders = pick(["collapse", "separate"])
        return f"<table style='border-collapse:{borders}'><tr>{head}{''.join(rows)}</table>"

    def grid():
        cells = "".join(pick(["{}", "<div>{}</div>"]).format(cell("div")) for _ in range(4))
        return f"<div style='display:grid;grid-template-columns:90px 120px;gap:{pick('013')}px'>{cells}</div>"

    def line():
        form = pick(
            ["{}: {}", "<b>{}</b> {}", "{}: {} | Age: 9", "<b>{}:</b><br>{}", "{}: <img width=9 height=9> {}"]
        )
        return f"<p>{form.format(pick(LABELS), pick(VALUES))}</p>"

    def scattered():
        boxes = "".join(
            f"<div style='position:absolute;left:{random.randrange(0, 160, 40) + pick([0, 0, 1, 3])}px;"
            f"top:{random.randrange(0, 80, 20) + pick([0, 0, 2, 5])}px;"
            f"width:40px;height:{pick([20, 40, 3])}px'>"
            f"{pick(['7', 'Age', ''])}</div>"
            for _ in range(4)
        )
        return f"<div style='position:relative;height:120px'>{boxes}</div>"

    def special():
        return pick(
            [
                f"<div style='height:40px;width:300px;overflow:auto'>{table()}</div>",
                f"<div style='position:fixed;top:20px;left:30px;background:white;z-index:9'>{line()}</div>",
                f"<div style='height:{pick([250, 262, 700, 5000])}px'></div>",
                f"<table><tr style=height:1200px>{cell('td', LABELS)}{cell('td')}</table>",
                f"<dl>{cell('dt', LABELS)}{cell('dd')}</dl>",
            ]
        )

    def pairs():
        rows = (f"<tr><th>{pick(SOUGHT)}{cell('td', VALUES)}" for _ in range(4))
        return f"<table>{''.join(rows)}</table>"

    def cards():
        one, other = random.sample(SOUGHT, 2)
        each = (
            f"<div style='border:1px solid;padding:6px'><a href=/to{number}>{pick(VALUES)}</a>"
            f"<p><b>{one}:</b> {pick(VALUES)}<p><b>{other}:</b> {pick(VALUES)}</div>"
            for number in "123"
        )
        return f"<div style='display:flex;gap:9px'>{''.join(each)}</div>"

    def section():
        items = "".join(cell("li", VALUES) for _ in "123")
        return f"<h2>{pick(SOUGHT)}</h2>{pick([line, special])()}<ul>{items}</ul>"

    parts = [table(), line(), special(), pick([pairs, cards])(), section()]
    parts += [pick([grid, line, scattered, special])() for _ in range(2)]
    random.shuffle(parts)
    return f"{pick(EMBEDDED)}<body dir={pick(['ltr'] * 4 + ['rtl'])}>{''.join(parts)}"


def query(seed):
    """One that the checker accepts, given PARAMETERS."""
    random = Random(seed)
    while True:
        text = _Writer(random).query()
        try:
            check(text, PARAMETERS)
        except QueryError as error:
            assert "no page can satisfy" in error.reason, f"{error}\n{text}"
        else:
            return text


class _Writer:
    def __init__(self, random):
        self.random = random
        self.pick = random.choice
        self.names = iter(
            ["a", "A", "b", "order", "é", "v_1", "c", "d", "e", "f", "g", "h", "i", "j", "k", "m"]
        )
        self.wide_loops = 2  # each multiplies the reference executor's time by a page's boxes
        self.kinds = {}  # each variable's source
        self.lists = []

    def query(self):
        bound = []
        clauses = self.clauses(bound, self.pick([0, *[1, 2, 3, 4] * 3]), may_nest=True)
        last = bound[-1] if bound else self.lookup(bound)
        if self.random.random() < 0.2:
            return f"{clauses}\nreturn {last}.text;"
        if self.random.random() < 0.2:
            first = f"{clauses}\nreturn {self.typed_fields(bound)}"
            bound, self.lists = [], []
            clauses = self.clauses(bound, self.pick([0, 1]), may_nest=False)
            return f"{first}\notherwise\n{clauses}\nreturn {self.typed_fields(bound)}"
        values = [self.value(f"{self.box(bound)}.") for _ in range(self.random.randint(1, 3))]
        values += [*map(self.of_list, self.lists), self.text(bound), f"{last}.y1", f"{last}.x1", last]
        return f"{clauses}\nreturn {{{', '.join(f'f{n}: {value}' for n, value in enumerate(values))}}}"

    def typed_fields(self, bound):
        """The same names and types each time, in any order."""
        numbers = ["2", f"{self.box(bound)}.x1", f"number({self.text(bound)})"]
        numbers += [f"count({each})" for each in self.lists * 3]
        fields = [f"n: {self.pick(numbers)}", f"t: {self.text(bound)}"]
        return f"{{{', '.join(self.random.sample(fields, 2))}}}"

    def clauses(self, bound, count, may_nest):
        lines = []
        for _ in range(count):
            name, roll = next(self.names), self.random.random()
            if roll < 0.4:
                wide = self.wide_loops > 0 and self.random.random() < 0.6
                self.wide_loops -= wide
                lines.append(f"for {name} in {self.source(name, wide)}")
                if bound and (wide or self.random.random() < 0.7):
                    lines.append(f"where {self.spatial(*self.random.sample([name, self.pick(bound)], 2))}")
            elif roll < 0.48:
                lines.append(f"let {name} := {self.lookup(bound)}")
                self.kinds[name] = "Field"
            else:
                lines.append(self.let(name, bound))
            (self.lists if ":= all" in lines[-1] else bound).append(name)
            if self.random.random() < 0.25:
                lines.append(f"where {self.condition(bound, 2, may_nest)}")
        return "\n".join(lines)

    def let(self, name, bound):
        if not bound or self.random.random() < 0.25:
            way = self.pick(["first"] * 4 + ["largest", "all"])
            return f"let {name} := {way} {self.source(name, self.random.random() < 0.2)}"
        form = self.pick(["{}"] * 5 + ["{} or {}", "{} or {}", "{} and {}", "({} or {}) and {}"])
        place = form.format(*(self.place(self.pick(bound)) for _ in range(3)))
        way = self.pick(["first", "largest", "nearest", "nearest", "next", "next", "next", "all", "all"])
        return f"let {name} := {way} {self.source(name, self.random.random() < 0.85)} {place}"

    def source(self, name, wide):
        kinds = ["Text"] * 4 + ["Match"] * 2 + ["Field", "Record", "Record", "Section"]
        kind = self.kinds[name] = self.pick(kinds)
        if wide:
            return f"{kind}({self.pick(['*', '*', self.comparison('')])})"
        one, other = self.random.sample(LABELS, 2)
        if kind in ("Text", "Match"):
            sought = [f'"{one}"', f'text="{one.upper()}:"', f'"{one}" or "{other}"', "text=$label"]
            sought += ['text ~ "^(Price|Age)"']
        else:
            sought = [self.labels(), self.labels(), f"{self.labels()}, {self.labels()}", f'not "{one}"']
            sought += [f'"{one}" or bold', self.about_structure(kind, "")]
        return f"{kind}({self.pick(sought)}{self.pick(['', '', '', ', not struck'])})"

    def labels(self):
        options = [*(f'"{each}"' for each in SOUGHT), "$label"]
        return " or ".join(self.random.sample(options, self.pick([1, 1, 2, 3])))

    def about_structure(self, kind, of):
        equals = f'{self.pick(["=", "!="])} "{self.pick(LABELS + VALUES[4:7]).upper()}"'
        options = {
            "Field": [
                f"{of}label {equals}",
                f"{of}row {equals}",
                f"{of}row = {of}text",
                f"{of}row is null",
                f"{of}own",
            ],
            "Record": [f"{of}main", f"{of}list > 1", f"{of}table is null"],
            "Section": [f"{of}heading {equals}", f'{of}heading ~ "^[A-P]"'],
        }
        return self.pick(options.get(kind, [f"{of}bold"]))

    def lookup(self, bound):
        owner = self.pick([name for name in bound if self.kinds[name] in ("Record", "Section")] * 4 + [None])
        if owner and self.kinds[owner] == "Record" and self.random.random() < 0.3:
            return f"{owner}[{self.pick('01123')}]"
        return f"{owner}[{self.labels()}]" if owner else f"field({self.labels()})"

    def box(self, bound):
        return self.pick(bound) if bound and self.random.random() < 0.75 else self.lookup(bound)

    def text(self, bound):
        one, other = self.box(bound), self.lookup(bound)
        texts = [
            other,
            other,
            f"markdown({one})",
            f"coalesce({other}, {one})",
            f'coalesce({other}.href, "-")',
            self.pick([*METADATA, f"coalesce({other}, {self.pick(METADATA)})"]),
        ]
        return self.pick(texts + [f'join({each}, "; ")' for each in self.lists])

    def of_list(self, name):
        forms = ["{}", "{}.href", "{}.x1", "number({})", "markdown({})", 'extract({}, "[a-z]+")', "count({})"]
        forms += ["count({}.href)", 'join({}.@title, "")', "coalesce({0}.href, {0})", 'number(join({}, ""))']
        forms += ["date({})", "currency({})"]
        return self.pick(forms).format(name)

    def place(self, anchor):
        limits = [""] * 5 + [" within 30", " within $size", " within 300.5"]
        holds = ["inside"] * 8 if self.kinds.get(anchor) in ("Record", "Section") else []
        return f"{self.pick(DIRECTIONS + holds)} {anchor}{self.pick(limits)}"

    def spatial(self, one, other):
        if self.random.random() < 0.55:
            return f"{one} {self.place(other)}"
        shared_edge = [
            ["equal"],
            ["starts", "equals", "starts_inverse"],
            ["meets_inverse", "before_inverse"],
            ["meets"],
        ]
        axes = [
            f"{axis}:"
            + " or ".join(
                self.pick([self.pick(shared_edge), self.random.sample(RELATIONS, self.random.randint(1, 13))])
            )
            for axis in self.pick(["x", "y", "xy", "yx"])
        ]
        return (
            f"RA({one}, {other}, [{', '.join(axes)}]{self.pick(['', '', ', tolerance=2', ', tolerance=30'])})"
        )

    def condition(self, bound, depth, may_nest):
        one, other = self.box(bound), self.box(bound)
        roll = self.random.random()
        if roll < 0.35 and depth:
            left, right = (self.condition(bound, depth - 1, may_nest) for _ in "12")
            return self.pick(
                [f"({left} or {right})", f"({left} or {right})", f"({left} and {right})", f"not {left}"]
            )
        if roll < 0.55 and may_nest and self.random.random() < 0.9:
            outer = self.names, [*self.lists]
            self.names = iter([f"x{self.random.randrange(10**6)}" for _ in range(4)])
            inner = self.clauses([*bound], self.random.randint(1, 2), may_nest=self.random.random() < 0.2)
            self.names, self.lists = outer
            return f"{self.pick(['', 'not '])}exists({inner})"
        return self.pick(
            [
                self.spatial(one, other),
                self.comparison(f"{one}."),
                f"{one} is {self.pick(['', 'not ', 'not '])}null",
                f"{one}.text {self.pick(['=', '!='])} {other}.text",
                f"{one}.font_size {self.operator()} {other}.font_size",
                f"{one}.class = {other}.@title",
                self.about_structure(self.kinds.get(one, "Field"), f"{one}."),
                f"number({self.text(bound)}) > 5",
                f'coalesce(date({self.text(bound)}), "2026-04-01") {self.operator()} "2026-04-01"',
                *(f"count({each}) {self.operator()} 2" for each in self.lists * 3),
            ]
        )

    def operator(self):
        return self.pick(["=", "!=", "<", "<=", ">", ">="])

    def comparison(self, of):
        return self.pick(
            [
                f'{of}text ~ "{self.pick(PATTERNS)}"',
                f"{of}text ~ $pattern",
                f"{of}text != 'it''s'",
                f'{of}text {self.operator()} "Ann"',
                f'{of}tag {self.pick(["=", "!="])} "{self.pick(["td", "DIV", "a"])}"',
                f'{of}class {self.pick(["=", "!="])} "v"',
                f'{of}id != "two"',
                f"{of}{self.pick(['bold', 'struck'])}",
                f"{of}bold = false",
                f"{of}{self.pick(['width', 'height', 'x1', 'y1', 'x2', 'y2'])}"
                f" {self.operator()} {self.pick([40, 90.5])}",
                f"{of}font_size {self.operator()} $size",
                f"number({of}text) {self.operator()} 12.5",
                f"{self.value(of)} is {self.pick(['', 'not '])}null",
            ]
        )

    def value(self, of):
        plain = [
            "text",
            "tag",
            "id",
            "class",
            "href",
            "src",
            "color",
            "bold",
            "font_size",
            "width",
            "@data-n",
            "@id",
        ]
        return self.pick(
            [
                f"{of}{self.pick(plain)}",
                f"{of}{self.pick(plain)}",
                f"number({of}{self.pick(['text', '@data-n'])})",
                f"{self.pick(['date', 'currency'])}({of}text)",
                f'extract({of}text, "{self.pick(PATTERNS)}")',
                rf'number(extract({of}text, "[\d.]+"))',
                self.pick(['"it\'s"', "2", "0.1", "true", f"{of}height"]),
            ]
        )
