"""From a model to the Python that builds it. A script is only ever written: loading one would run code."""
