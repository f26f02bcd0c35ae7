import pytest
from cases import CASES, PAGES, rows_by_page


@pytest.fixture(scope="module")
def store(store_of):
    return store_of(PAGES)


@pytest.mark.parametrize("engine", ["duckdb", "native"])
@pytest.mark.parametrize("key", CASES)
def test_case(store, key, engine):
    case = CASES[key]
    rows = store.run(case["query"], page=f"*/{key}--*", engine=engine)
    assert rows_by_page(key, rows) == dict.fromkeys(case["pages"], case["rows"])
