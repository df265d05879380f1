"""What the four systems that stand on Behaviour Vars share."""
