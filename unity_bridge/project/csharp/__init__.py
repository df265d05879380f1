"""Reads a project's C# without compiling it."""
