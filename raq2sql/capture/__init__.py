"""Render pages in Chromium and turn them into snapshots. Playwright loads only when a page is captured."""

from raq2sql.capture.batch import capture, capture_live
from raq2sql.capture.launch import launch_options
from raq2sql.capture.options import CaptureOptions
from raq2sql.capture.sources import Source, read_list, sources

__all__ = ["CaptureOptions", "Source", "capture", "capture_live", "launch_options", "read_list", "sources"]
