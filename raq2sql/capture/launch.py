"""Find a browser, and say how to start it."""

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raq2sql.model.errors import InputError

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserType

_COMMANDS = (
    *("chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    *("google-chrome-stable", "microsoft-edge", "microsoft-edge-stable"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
# A page is gone before the middle tier of the JavaScript compiler pays for itself.
_SHORT_LIVED = "--js-flags=--no-maglev"
# Else a spare process is started for nearly every page, and ended unused. Contexts never share a process.
_NO_SPARE = "--renderer-process-limit=1"
# Every connection starts by resolving its host, even an IP address. Only WebRTC's UDP does not.
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)


def launch_options(*, online: bool = False) -> dict[str, Any]:
    """Arguments for Playwright's `chromium.launch`. Unless `online`, that browser reaches no network."""
    return {
        "executable_path": _find_browser(),
        "args": [] if online else [*_NO_NETWORK],
        # Chromium refuses to sandbox itself as root.
        "chromium_sandbox": sys.platform != "linux" or os.geteuid() != 0,
        "handle_sigint": False,
    }


async def launch(chromium: "BrowserType", *, online: bool) -> "Browser":
    from playwright.async_api import Error

    options = launch_options(online=online)
    options["args"] += [_SHORT_LIVED] if online else [_SHORT_LIVED, _NO_SPARE]
    try:
        try:
            return await chromium.launch(**options)
        except Error as error:
            # Containers and some distributions withhold what the sandbox needs.
            if not (options["chromium_sandbox"] and "sandbox" in error.message.lower()):
                raise
            options["chromium_sandbox"] = False
            return await chromium.launch(**options)
    except Error as error:
        install = f"{sys.executable} -m playwright install --with-deps --only-shell chromium"
        if "Executable doesn't exist" in error.message:
            raise InputError("found no Chromium, Chrome or Edge", f"get one with: {install}") from None
        browser = options["executable_path"] or "Playwright's Chromium"
        reason = error.message.splitlines()[0].removeprefix("BrowserType.launch: ")
        raise InputError(f"can't start {browser}: {reason}", f"get a browser with: {install}") from None


def _find_browser() -> str | None:
    """None leaves the choice to Playwright."""
    if chosen := os.environ.get("RAQ2SQL_BROWSER"):
        if found := shutil.which(os.path.expanduser(chosen)):
            return found
        raise InputError(f"RAQ2SQL_BROWSER is {chosen}, which is not a program")
    if _playwright_has_browser():
        return None
    return next(filter(None, (shutil.which(os.path.expandvars(name)) for name in _COMMANDS)), None)


def _playwright_has_browser() -> bool:
    """Playwright tells where its full Chromium would be, but not its headless shell."""
    import json
    from importlib.resources import files

    package = Path(str(files("playwright")), "driver", "package")
    builds = json.loads((package / "browsers.json").read_bytes())["browsers"]
    revision = next(build["revision"] for build in builds if build["name"] == "chromium-headless-shell")
    cache = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}.get(
        sys.platform, os.environ.get("XDG_CACHE_HOME", "~/.cache")
    )
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    home = package / ".local-browsers" if chosen == "0" else Path(chosen or f"{cache}/ms-playwright")
    return (home.expanduser() / f"chromium_headless_shell-{revision}" / "INSTALLATION_COMPLETE").exists()
