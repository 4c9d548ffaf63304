"""Learn routes and app maps from finished runs, and use them the next time."""
