"""The viewer's own CSS, HTML and JavaScript."""

from pathlib import Path

from unity_bridge import files


def static(name: str) -> str:
    """Reads one of the viewer's static files, with Unix line ends even in a Windows checkout."""
    return files.read_text(Path(__file__).with_name("static") / name).replace("\r\n", "\n")
