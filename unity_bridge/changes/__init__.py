"""What changed between two files.

Objects are paired (`matching`), and every field of each pair is compared as text (`fields`). An asset's structure gives
facts about it, and a fact that changed stands in for the fields behind it. No other field is left out.
"""
