"""Keep the secrets in a page's own addresses out of its snapshot."""

from collections.abc import Callable, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

from raq2sql.capture.reader import Rendering
from raq2sql.model.addresses import masked, masked_message, secret_hider
from raq2sql.model.snapshot import Snapshot


def hide_secrets(
    snapshot: Snapshot, rendering: Rendering | None = None, redirects: Sequence[str] = ()
) -> None:
    """Every snapshot passes through here once, with the addresses that the browser was given."""
    addresses = [url for url in (snapshot.url, *redirects, snapshot.final_url) if url]
    snapshot.page = masked(snapshot.page)
    snapshot.url = snapshot.url and masked(snapshot.url)
    snapshot.final_url = snapshot.final_url and masked(snapshot.final_url)
    snapshot.error = snapshot.error and masked_message(snapshot.error)
    snapshot.warnings = [masked_message(warning) for warning in snapshot.warnings]
    if rendering and (anywhere := secret_hider(*addresses)):
        # What looks like a secret may be what the page is about, as in `?token=0x6b17`, so its text keeps it.
        in_addresses = secret_hider(*addresses, only_named=True)
        assert in_addresses
        seen, rendering.seen = rendering.seen, _map_strings(rendering.seen, anywhere)
        parts = zip([seen, *seen.later_parts], [rendering.seen, *rendering.seen.later_parts], strict=True)
        for part, hidden in parts:
            hidden.runs = _map_strings(part.runs, in_addresses)
        rendering.title = rendering.title and in_addresses(rendering.title)
        snapshot.warnings = _map_strings(snapshot.warnings, anywhere)
        snapshot.lost_requests = _map_strings(snapshot.lost_requests, anywhere)


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [_map_strings(each, change) for each in value]
    if isinstance(value, dict):
        return {name: _map_strings(each, change) for name, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **_map_strings(vars(value), change))
    return value
