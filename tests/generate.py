"""Seeded random pages, and queries over the whole grammar."""

from random import Random

from raq2sql import QueryError
from raq2sql.language.checker import check
from raq2sql.language.plan import RELATIONS

LABELS = ["Price", "Name", "Age", "Größe", "合計", "מחיר"]
VALUES = ["$12.50", "1.234", "(40)", "3 kg", "Ann", "it's", "ANN", "7", "a: b", "٣٤", "100%", "x_y"]
PARAMETERS = {"label": "price:", "size": 15, "pattern": r"\d"}
DIRECTIONS = ["right_of", "right_of", "left_of", "above", "below", "below", "in_column", "inside"]
PATTERNS = [r"\d", "^[A-Z]", "(?i)price|age", r"(\d+)\.", r"^\w+:?$", r"\p{Nd}", "a|^$", r"(x)?\S+$"]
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

    parts = [table(), line(), special(), *(pick([grid, line, scattered, special])() for _ in range(2))]
    random.shuffle(parts)
    return f"<body dir={pick(['ltr'] * 4 + ['rtl'])}>{''.join(parts)}"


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

    def query(self):
        bound = []
        clauses = self.clauses(bound, self.random.randint(1, 4), may_nest=True)
        if self.random.random() < 0.3:
            return f"{clauses}\nreturn {bound[-1]};"
        values = [self.value(f"{self.pick(bound)}.") for _ in range(self.random.randint(1, 3))]
        values += [f"{bound[-1]}.y1", f"{bound[-1]}.x1", bound[-1]]
        return f"{clauses}\nreturn {{{', '.join(f'f{n}: {value}' for n, value in enumerate(values))}}}"

    def clauses(self, bound, count, may_nest):
        lines = []
        for _ in range(count):
            name = next(self.names)
            if self.random.random() < 0.45:
                wide = self.wide_loops > 0 and self.random.random() < 0.6
                self.wide_loops -= wide
                lines.append(f"for {name} in {self.source(wide)}")
                if bound and (wide or self.random.random() < 0.7):
                    lines.append(f"where {self.spatial(*self.random.sample([name, self.pick(bound)], 2))}")
            else:
                lines.append(self.let(name, bound))
            bound.append(name)
            if self.random.random() < 0.25:
                lines.append(f"where {self.condition(bound, 2, may_nest)}")
        return "\n".join(lines)

    def let(self, name, bound):
        if not bound or self.random.random() < 0.25:
            way = self.pick(["first"] * 3 + ["largest"])
            return f"let {name} := {way} {self.source(self.random.random() < 0.2)}"
        form = self.pick(["{}"] * 5 + ["{} or {}", "{} or {}", "{} and {}", "({} or {}) and {}"])
        place = form.format(*(self.place(self.pick(bound)) for _ in range(3)))
        way = self.pick(["first", "largest", "nearest", "nearest", "next", "next", "next"])
        return f"let {name} := {way} {self.source(self.random.random() < 0.85)} {place}"

    def source(self, wide):
        kind = self.pick(["Text", "Text", "Match"])
        if wide:
            return f"{kind}({self.pick(['*', '*', self.comparison('')])})"
        one, other = self.random.sample(LABELS, 2)
        sought = [
            f'"{one}"',
            f'text="{one.upper()}:"',
            f'"{one}" or "{other}"',
            "text=$label",
            'text ~ "^(Price|Age)"',
        ]
        return f"{kind}({self.pick(sought)}{self.pick(['', '', '', ', not struck'])})"

    def place(self, anchor):
        limits = [""] * 5 + [" within 30", " within $size", " within 300.5"]
        return f"{self.pick(DIRECTIONS)} {anchor}{self.pick(limits)}"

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
        one, other = self.pick(bound), self.pick(bound)
        roll = self.random.random()
        if roll < 0.35 and depth:
            left, right = (self.condition(bound, depth - 1, may_nest) for _ in "12")
            return self.pick(
                [f"({left} or {right})", f"({left} or {right})", f"({left} and {right})", f"not {left}"]
            )
        if roll < 0.55 and may_nest and self.random.random() < 0.9:
            names, self.names = self.names, iter([f"x{self.random.randrange(10**6)}" for _ in range(4)])
            inner = self.clauses([*bound], self.random.randint(1, 2), may_nest=self.random.random() < 0.2)
            self.names = names
            return f"{self.pick(['', 'not '])}exists({inner})"
        return self.pick(
            [
                self.spatial(one, other),
                self.comparison(f"{one}."),
                f"{one} is {self.pick(['', 'not ', 'not '])}null",
                f"{one}.text {self.pick(['=', '!='])} {other}.text",
                f"{one}.font_size {self.operator()} {other}.font_size",
                f"{one}.class = {other}.@title",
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
                f'extract({of}text, "{self.pick(PATTERNS)}")',
                rf'number(extract({of}text, "[\d.]+"))',
                self.pick(['"it\'s"', "2", "0.1", "true", f"{of}height"]),
            ]
        )
