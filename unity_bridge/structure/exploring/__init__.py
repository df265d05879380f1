"""What `explore` asks of a system, and the lazy inputs with which a system answers."""
