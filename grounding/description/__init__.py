"""Parse a description of an element, such as "Add next to Cocoa"."""
