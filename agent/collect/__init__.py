"""A person's touches, and the screens that they saw, as a flow."""
