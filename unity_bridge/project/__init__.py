"""A Unity project: its folders, packages, `.meta` files, GUIDs and C# scripts."""
