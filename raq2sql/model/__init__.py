"""Plain data and the few definitions that every part shares. It imports nothing from the other parts."""
