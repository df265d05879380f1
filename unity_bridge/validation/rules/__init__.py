"""The rules for every Unity text file, whatever package it belongs to."""

# Importing a module declares its rules.
from unity_bridge.validation.rules import (  # noqa: F401
    commits,
    components,
    endings,
    events,
    fields,
    files,
    hierarchy,
    leftovers,
    other_files,
    references,
    subassets,
    variables,
)
