"""The model JSON: a Unity asset with typed values and class names, from which the same bytes can be written again."""
