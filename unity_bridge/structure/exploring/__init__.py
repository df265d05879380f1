"""The interface through which `explore` drives a system, and the inputs that are decided only when read."""
