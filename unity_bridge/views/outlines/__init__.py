"""What a model says, as a few lines of text. One module a system."""
