"""Everything that is kept on disk: flows, runs, history and memory. It depends on no phone and no model."""
