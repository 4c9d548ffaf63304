"""The models that finding uses, shipped or served."""
