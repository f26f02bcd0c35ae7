"""Render pages in Chromium and turn them into snapshots. Playwright loads only when a page is captured."""

from raq2sql.browser.batch import capture, capture_live
from raq2sql.browser.launch import launch_options
from raq2sql.browser.options import CaptureOptions
from raq2sql.browser.sources import Source, read_list, sources

__all__ = ["CaptureOptions", "Source", "capture", "capture_live", "launch_options", "read_list", "sources"]
