"""Rewrites the bookkeeping of consecutive visits into fewer steps that have the same effect."""

import re

from pyruntime.running.statements import Statement

COUNT_VISIT = Statement("visits += 1")
POP = Statement("open_nodes.pop()")

_EMPTY_ELSE = Statement("else", body=[])
_PUSH = re.compile(r"open_nodes\.append\((\w+)\)")
_CLOSE_THEN_COMPARE = re.compile(r"if (\w+) is not running_1\n\1 is not (success|failure)_1")


def shortened(body: list[Statement]) -> list[Statement]:
    return _swap_open_nodes(_count_once(_test_once(body)))


def _test_once(body: list[Statement]) -> list[Statement]:
    """A status that lets a composite go on is valid and is not RUNNING, so only the way out needs those tests."""
    kept: list[Statement] = []
    for statement in (each for each in body if each != _EMPTY_ELSE):
        kept.append(statement._replace(body=_test_once(statement.body)) if statement.body else statement)
        if _is_way_out(statement) and _CLOSE_THEN_COMPARE.fullmatch("\n".join(each.code for each in kept[-3:-1])):
            way_out, comparison, closing = kept.pop(), kept.pop(), kept.pop()
            assert way_out.body and closing.body and way_out.code == f"if {comparison.local}"
            way_out = Statement(f"if {comparison.code}", body=[closing, *way_out.body])
            if kept[-1].code.startswith("if type("):  # The check can make a status of a number, so compare again.
                way_out = way_out._replace(body=[kept.pop(), way_out])
            kept += [way_out, *closing.body]
    return kept


def _count_once(body: list[Statement], visits: int = 0, before_arm: int = 0) -> list[Statement]:
    """Adds up the visits along the way, and counts them where a block is left.

    The visits before an arm of an `if` are counted inside it only if it breaks.
    """
    kept: list[Statement] = []
    for statement in body:
        if statement is COUNT_VISIT:
            visits += 1
        elif statement.code == "break":
            return [*kept, *_count(before_arm + visits), statement]
        elif not statement.body:
            kept.append(statement)
        elif statement.code == "while True":
            kept.append(statement._replace(body=_count_once(statement.body, visits)))
            visits = 0
        else:
            kept.append(statement._replace(body=_count_once(statement.body, 0, before_arm + visits)))
    return kept + _count(visits)


def _count(visits: int) -> list[Statement]:
    return [Statement(f"visits += {visits}")] if visits else []


def _swap_open_nodes(body: list[Statement]) -> list[Statement]:
    """A node that opens just as another has closed takes its place in the list."""
    kept: list[Statement] = []
    for statement in body:
        if (push := _PUSH.fullmatch(statement.code)) and kept[-2:-1] == [POP] and kept[-1].comment:
            kept[-2:] = kept[-1], Statement(f"open_nodes[-1] = {push[1]}")
        else:
            kept.append(statement._replace(body=_swap_open_nodes(statement.body)) if statement.body else statement)
    return kept


def _is_way_out(statement: Statement) -> bool:
    return statement.code.startswith("if ") and (statement.body or [])[-1:] == [Statement("break")]
