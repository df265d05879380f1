"""What a behaviour is and how it runs. Uses the standard library only, and opens no files."""

from pyruntime.blackboard import Blackboard
from pyruntime.errors import BridgeError

__all__ = ["Blackboard", "BridgeError"]
