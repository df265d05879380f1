"""What a behaviour is and how it runs. Uses the standard library only, and opens no files."""

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError

__all__ = ["ASSET_SYSTEMS", "Blackboard", "BridgeError"]

ASSET_SYSTEMS = {
    "graph": "576c896acca526743abbc1922eaf983f",
    "hfsm": "6b871c5fadcbe594c999763d0d0da901",
    "tree": "d8e14b40bb9b53d4884db63a1ca977b9",
    "dialog": "27cda646c69e6e94caf7e5cc59f08944",
}
"""The systems that Unity stores as assets. The script GUID of the main object tells which one a file needs."""
