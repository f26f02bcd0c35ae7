"""What a page holds: as the browser saw it, and as a reader takes it."""
