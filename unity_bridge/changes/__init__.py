"""What changed between two files.

Objects are paired (`matching`), and every field of each pair is compared as text (`fields`). A module for each system
states `facts` about a model, and a fact that changed stands in for the fields behind it. No other field is left out.
"""
