"""How many held-out labels of sensitive controls exploring would tap, in ten languages."""
