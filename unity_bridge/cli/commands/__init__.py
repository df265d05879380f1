"""One module a command. Each has a click `command`, and is imported only when it is used."""
