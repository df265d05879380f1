"""Shows models and runs in a designer's terms: outlines, run reports, diagrams and replays."""
