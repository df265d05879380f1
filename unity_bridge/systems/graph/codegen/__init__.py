"""From a graph to the Python that builds it."""
