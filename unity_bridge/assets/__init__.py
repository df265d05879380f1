"""Reads files into models and writes them back, driven by the schema."""
