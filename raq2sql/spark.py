"""The public name of the Spark engine: `from raq2sql import spark`."""

from raq2sql.engine.spark import dataframe, session

__all__ = ["dataframe", "session"]
