"""The way in from Python: functions on pages, and the methods of `Store`."""
