"""Compiles a linked graph to Python source, by writing out the built-in tasks' own methods where they are called.

`survey` decides what may be left out, `inliner` rewrites a method for what is known, `statements` tidies the result,
and `writer` leads them along the links. None of them says what any task does.
"""
