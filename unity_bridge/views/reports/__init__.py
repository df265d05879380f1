"""What a run did, as text. One module a system."""
