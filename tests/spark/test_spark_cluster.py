"""The command, on two executor processes."""

import generate

QUERY = """
for name in Text(text ~ "^(Price|Name|Age)"), box in Match(tag="td")
where box below name
let value := next Text(*) right_of name
return {name: name, box: box, value: number(value)}
"""


def test_two_executors_give_the_rows_that_duckdb_gives(raq2sql, store_of, tmp_path):
    for machine in (0, 1):
        pages = {f"page{seed}": generate.page(seed) for seed in range(machine, 6, 2)}
        store_of(pages).export(tmp_path / "out")
    arguments = "run", QUERY, "--db", "out", "--format", "jsonl"
    ran = raq2sql(*arguments, "--engine", "spark", "--master", "local-cluster[2,1,1024]")
    assert ran.returncode == 0, ran.stderr
    assert ran.rows == raq2sql(*arguments).rows != []
    assert [entry.name for entry in tmp_path.iterdir()] == ["out"]
