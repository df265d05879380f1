"""What behavior3js throws."""

from pyruntime.errors import BridgeError


class LoadError(BridgeError):
    """behavior3js refuses to make this node or tree. The message is its own."""


class BrokenLinkError(BridgeError):
    """A tick reached a root or a child that does not exist, where behavior3js throws a `TypeError`."""
