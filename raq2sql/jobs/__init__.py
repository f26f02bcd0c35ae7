"""One job of the user's in each folder. A job builds on the engine, and no job imports the ways in."""
