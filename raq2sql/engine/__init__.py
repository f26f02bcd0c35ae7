"""Run a plan on a scope of snapshots, on DuckDB, Spark or the reference executor."""
