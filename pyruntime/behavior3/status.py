"""What a tick gives, and the kinds of node."""

from enum import IntEnum
from typing import Final


class Status(IntEnum):
    SUCCESS = 1
    FAILURE = 2
    RUNNING = 3
    ERROR = 4


SUCCESS: Final = Status.SUCCESS
FAILURE: Final = Status.FAILURE
RUNNING: Final = Status.RUNNING
ERROR: Final = Status.ERROR

COMPOSITE: Final = "composite"
DECORATOR: Final = "decorator"
ACTION: Final = "action"
CONDITION: Final = "condition"
CATEGORIES: Final = (COMPOSITE, DECORATOR, ACTION, CONDITION)
