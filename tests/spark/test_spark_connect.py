"""`spark.dataframe` on Spark Connect, against a server of our own."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import generate
import pyspark
import pytest

QUERIES = [
    'for r in Record(*) where r.text ~ "^\\w{2}" return {v: r[1], w: field("Price" or "Name"), n: r.@title}',
    # A chain this long is cut into stages.
    'let a := first Text("Price" or "Name") let b := nearest Text(*) below a let c := next Text(*) right_of b'
    " let d := nearest Text(*) below b let e := next Text(*) below d return b, c, d, e",
]
# In a process of its own, since a remote session changes how all of pyspark behaves.
CLIENT = """
import json, sys
from pyspark.sql import SparkSession
from raq2sql import spark

session = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
frames = [spark.dataframe(session, *asked).drop("_captured_at") for asked in json.load(sys.stdin)]
print(json.dumps([[row.asDict() for row in frame.collect()] for frame in frames]))
assert session.catalog.listTables() == []
"""


@pytest.fixture
def server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "connect.grpc.binding.address": "127.0.0.1",
        "connect.grpc.binding.port": port,
        "sql.shuffle.partitions": 2,
        "ui.enabled": "false",
        "log.level": "WARN",
    }
    command = [Path(pyspark.__file__).parent / "bin/spark-submit", "--master", "local[2]"]
    command += [part for name, value in settings.items() for part in ("--conf", f"spark.{name}={value}")]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    environment = {"SPARK_HOME": str(Path(pyspark.__file__).parent), "SPARK_LOCAL_IP": "127.0.0.1"}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment) as process:
        try:
            while not is_listening(port):
                assert process.poll() is None
                time.sleep(0.5)
            yield f"sc://127.0.0.1:{port}"
        finally:
            process.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_dataframe_runs_after_the_call_has_returned(server, store_of, tmp_path):
    store = store_of({f"page{seed}": generate.page(seed) for seed in range(3)})
    store.export(tmp_path / "out")
    asked = json.dumps([*zip(QUERIES, [(tmp_path / "out").as_uri(), str(store.path)], strict=True)])
    ran = subprocess.run([sys.executable, "-c", CLIENT, server], input=asked, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    expected = [store.run(query).to_arrow().drop_columns("_captured_at").to_pylist() for query in QUERIES]
    assert json.loads(ran.stdout) == expected
    assert all(expected)
