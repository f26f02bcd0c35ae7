"""Extract data from web pages by where a reader sees it."""
