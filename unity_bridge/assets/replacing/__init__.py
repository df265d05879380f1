"""A built model that replaces a file takes over the ids, places and text of what it has in common with that file."""
