"""The contract between the systems and the tools."""
