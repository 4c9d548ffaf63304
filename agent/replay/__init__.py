"""Play a flow: find each target again, act, and check the outcome against the recording."""
