"""Compares Python with the compiled C#, live or recorded."""
