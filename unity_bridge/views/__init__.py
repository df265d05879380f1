"""Models and traces in a designer's terms: outlines, reports, diagrams and diffs."""
