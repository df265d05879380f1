"""The rules. One module a system."""
