import pytest

from raq2sql import spark


@pytest.fixture(scope="session", autouse=True)
def quick_java():
    """On data this small, Java's optimising compiler costs more than it saves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")
        yield


@pytest.fixture(scope="module")
def session():
    started = spark.session("local[2]")
    yield started
    started.stop()
