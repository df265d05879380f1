"""What runs reach in an asset: `coverage` for the runs that were made, and `explore` for all that could be."""
