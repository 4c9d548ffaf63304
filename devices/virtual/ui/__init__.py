"""A small widget kit: views, their layout, and the XML and pixels that a phone would give for them."""
