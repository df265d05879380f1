"""Draws a diagram: as SVG, as a page around that SVG, and as Mermaid."""
