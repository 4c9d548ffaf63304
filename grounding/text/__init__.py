"""Compare texts: by spelling, by vocabulary and by meaning."""
