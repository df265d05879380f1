"""What the four Unity systems share, since all of them are built on the Behaviour Vars package."""
