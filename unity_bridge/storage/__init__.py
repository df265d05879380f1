"""`load` and `save`, in every format."""
