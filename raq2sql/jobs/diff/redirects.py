"""Whether a redirect led to another page, or only to the page's new address."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from raq2sql.jobs.diff.outcomes import Version
from raq2sql.model.addresses import same_page


def is_astray(version: Version, baseline: Version | None, has_labels: bool | None) -> bool:
    """A page may move, so the query's labels can vouch for a new address. `None` means that it has none."""
    asked, reached = version.url or version.page, version.redirected_to
    if not reached or same_page(asked, reached):
        return False
    if baseline and same_page(baseline.redirected_to or baseline.url or baseline.page, reached):
        return False
    if _names_another_item(asked, reached):
        return True
    return not has_labels if baseline else has_labels is False


def _names_another_item(asked: str, reached: str) -> bool:
    """Two items of one site have the same labels, as `?id=5` and `?id=6` do, or `/item/5` and `/item/6`."""
    addresses = urlsplit(asked), urlsplit(reached)
    queries = [parse_qsl(each.query) for each in addresses]
    shared = dict(queries[0]).keys() & dict(queries[1]).keys()
    if not same_page(*(f"?{urlencode([pair for pair in each if pair[0] in shared])}" for each in queries)):
        return True
    (folder, _, name), (new_folder, _, new_name) = (
        each.path.rstrip("/").rpartition("/") for each in addresses
    )
    numbers, new_numbers = (set(re.findall(r"\d+", each)) for each in (name, new_name))
    return folder == new_folder and bool(numbers - new_numbers) and bool(new_numbers - numbers)
