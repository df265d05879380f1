"""Compiles a linked graph to Python source, by writing out the built-in tasks' own methods where they are called.

`survey` decides what may be left out, and `writer` leads the inliner along the links. Neither says what any task does.
"""
