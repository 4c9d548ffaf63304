"""Drive Android phones."""
