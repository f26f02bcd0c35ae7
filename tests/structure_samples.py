"""Pages, and queries over their fields, records and sections with the right values written out."""


def pairs(*rows):
    return "<table>" + "".join(f"<tr><th>{label}<td>{value}" for label, value in rows) + "</table>"


def carriers(*names):
    rows = "".join(f"<tr><td>{name}<td>${cost}" for cost, name in enumerate(names, 1))
    return f"<table><tr><th>Carrier<th>Cost{rows}</table>"


PAGES = {
    "labels": pairs(
        *[("Judges", "Hale"), ("Judge", "Reed"), ("Case No.", "24-117"), ("Fee", ""), ("Fees", "$9")],
        *[("Room", "4"), ("Clerk", "Ann"), ("Room", "7"), ("Clerk", "ANN"), ("Costs", "<p lang=de>1.234")],
        ("File", "<a href=https://example.com/f>Order</a>"),
    ),
    "tables": "<h2>Near</h2>"
    + carriers("<a href=https://example.com/p>Post</a>", "Van", "Bike")
    + "<h2>Far</h2>"
    + "<table border=1><tr><th>Carriers<th>Days<th>Port<tr><td>Ship<td>9<td>Hull"
    "<tr><td>Rail<td>4<td>Ely</table>",
    "pane": f"<h2>Near</h2><div style='height:40px;overflow:auto'>{carriers(*'ABCDEF')}</div>"
    "<h2>Far</h2><p>No service<p>Ask us<p>Or write",
    "prose": "<h2>Role</h2><p>You mend <a href=https://example.com/n>nets</a> all day."
    "<ul><li style=padding:9px>Wash<li style=padding:9px>Dry<li style=padding:9px>Fold</ul>"
    "<h2>Pay</h2><p>Rate: <s>$20</s> $12",
}
NEAR = 'let part := first Section("Near") let xs := all Field("Carrier") inside part'
MEANINGS = {
    "labels": {
        "an exact label wins": ('return {v: field("judge:")}', ["Reed"]),
        "a full stop is passed over": ('return {v: field("Case No")}', ["24-117"]),
        "an exact label with no value hides a loose one": ('return {v: field("Fee")}', [None]),
        "a side with no value is passed over": ('return {v: field("Fee" or "Judge")}', ["Reed"]),
        "the earlier side wins": ('return {v: field("Judges" or "Judge")}', ["Hale"]),
        "unless only the later is exact": ('return {v: field("Case No" or "Judge")}', ["Reed"]),
        "two values are null": ('return {v: field("Room"), w: field("Room" or "Judge")}', [None, None]),
        "one value twice is not": ('return {v: field("Clerk")}', ["Ann"]),
        "a lookup is a box": (
            'where field("Fee") is null return field("File").href',
            ["https://example.com/f"],
        ),
        "and an anchor": ('let p := field("File") let l := nearest Text(*) left_of p return l', ["File"]),
        "a number has the language of its own box": (
            'return {v: number(coalesce(field("Fee"), field("Costs")))}',
            [1234],
        ),
        "loose fields drop out": ('for f in Field("Judge") return f', ["Reed"]),
        "unless none is exact": ('for f in Field("Judge(s)") return f.label', ["Judges", "Judge"]),
    },
    "tables": {
        "loose records drop out": ('for r in Record("Carrier") return {v: r[1]}', ["Post", "Van", "Bike"]),
        "unless the exact ones fail a filter": (
            'for r in Record("Carrier", text ~ "Hull|Ely") return {v: r["Carrier"]}',
            ["Ship", "Rail"],
        ),
        "row folds": ('for f in Field(label="COST", row="van:") return f', ["$2"]),
        "a null owner has no fields": (
            'let r := first Record("No") return {v: r["Cost"], w: r[1]}',
            [None] * 2,
        ),
        "a list maps, with its nulls": (f"{NEAR} return xs.href", [["https://example.com/p", None, None]]),
        "join skips them, and count does not": (
            f'{NEAR} return {{v: join(xs.href, "; "), n: count(xs.href)}}',
            ["https://example.com/p", 3],
        ),
        "an empty list": (
            'let xs := all Text("No") return {xs: xs, v: join(xs, ","), n: count(xs)}',
            [[], None, 0],
        ),
        "a branch with a value gives all its rows": (
            'for r in Record("Carrier") return r.href otherwise return {href: "none"}',
            ["https://example.com/p", None, None],
        ),
        "an empty list, a count of 0 and a constant are no value": (
            'let xs := all Text("No") return {a: xs, b: count(xs), c: "x", d: coalesce(field("No"), "x")}'
            f' otherwise {NEAR} return {{d: "y", c: "y", b: 0.5, a: xs}}',
            [["Post", "Van", "Bike"], 0.5, "y", "y"],
        ),
        "the last branch reads what none can": ('return {v: field("No")} otherwise return {v: "-"}', ["-"]),
    },
    "pane": {
        "a section holds what is scrolled out": (f"{NEAR} return xs", [[*"ABCDEF"]]),
        "and the next does not": (
            'for t in Text(*), s in Section("Far") where t inside s return t',
            ["No service", "Ask us", "Or write"],
        ),
    },
    "prose": {
        "a padded record is in its section, and holds the phrase that fills it": (
            'for s in Section("Role"), r in Record(tag="li") where r inside s'
            " let t := first Text(*) inside r return t",
            ["Wash", "Dry", "Fold"],
        ),
        "markdown": (
            'let s := first Section("Role") return {v: markdown(s)}',
            ["You mend [nets](https://example.com/n) all day.\n\n- Wash\n- Dry\n- Fold"],
        ),
        "next passes over a replaced value, unless it is asked for": (
            'let l := first Text("Rate") let new := next Text(*) right_of l'
            " let old := next Text(struck) right_of l return new, old",
            ["$12", "$20"],
        ),
    },
}
