"""Compiles a tree to Python source, by writing out the built-in nodes' own methods where they are called.

`writer` leads the inliner down the tree, and `shortcuts` trims the bookkeeping. Neither says what any node does.
"""
