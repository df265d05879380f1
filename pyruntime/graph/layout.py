"""Puts new nodes on a grid, left to right: steps in a row, and their operands below and before them."""

import math

from pyruntime.graph.blocks import Block, Blocks
from pyruntime.graph.model import Node, Task

START = (100.0, 200.0)
_COLUMN, _ROW = 260, 120
_MARGIN = 20
_LARGEST = 5000  # A damaged rect must not fill the grid.


def size_for(task: Task | None) -> tuple[float, float]:
    """The size that the editor gives a node when it draws it. A long caption's width is an estimate."""
    if task is None:
        return 200, 50
    caption = len(task.title) + len(task.identity()) + len(": []")
    return max(200, 20 + 7 * caption), max(50, 32 + 22 * max(len(task.inputs), len(task.outputs)))


def is_floating(node: Node) -> bool:
    return node.file_id is None and node.laid_out_at == (node.rect.x, node.rect.y)


class Layout:
    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._cells: dict[Node, tuple[int, int]] = {}
        self._taken: dict[tuple[int, int], int] = {}
        """For each cell in use, a later row of its column that may be free."""
        self._lowest = 0

    def apply(self) -> None:
        for node in self._blocks.sources:
            if not is_floating(node):
                self._reserve(node)
        for block in self._blocks:
            self._place_block(block)

    def _reserve(self, node: Node) -> None:
        x, y, width, height = (number if math.isfinite(number) else 0 for number in node.rect.astuple())
        drawn_width, drawn_height = size_for(node.task)
        columns = _span(x - START[0], max(width, drawn_width), _COLUMN)
        rows = _span(y - START[1], max(height, drawn_height), _ROW)
        self._taken.update({(column, row): row + 1 for column in columns for row in rows})
        self._cells[node] = (math.ceil((x - START[0]) / _COLUMN), rows.start)

    def _place_block(self, block: Block) -> None:
        head, previous, operands = block
        if head not in self._cells:
            column, row = self._cells[previous] if previous else (0, self._lowest)
            if previous and self._blocks.successors[previous][0] is not head:
                row = self._lowest  # Each further arm of a branch gets a lane of its own.
            self._place(head, max(self._earliest(block, column), column + _columns(previous) if previous else 0), row)
        self._lowest = max(self._lowest, self._cells[head][1] + _rows(head))
        columns = {head: self._cells[head][0]}
        for node in (head, *reversed(operands)):  # Consumers first, so an operand ends up before all of them.
            column = self._cells[node][0] if node in self._cells else columns[node]
            for source in self._blocks.sources[node]:
                columns[source] = min(columns.get(source, column), column - _columns(source))
        stack, unvisited = [head], set(operands)
        while stack:
            node = stack.pop()
            row = self._cells[node][1] + (1 if node is head and previous else 0)
            sources = [source for source in dict.fromkeys(self._blocks.sources[node]) if source in unvisited]
            unvisited.difference_update(sources)
            for source in sources:
                if source not in self._cells:
                    self._place(source, columns[source], row)
            stack += reversed(sources)

    def _earliest(self, block: Block, leftmost: int) -> int:
        """The first column for the head that leaves room for its operands, and has every wire run forwards."""
        earliest: dict[Node, int] = {}
        for node in (*block.operands, block.head):
            earliest[node] = leftmost
            for source in self._blocks.sources[node]:
                column = self._cells[source][0] if source in self._cells else earliest.get(source, leftmost)
                earliest[node] = max(earliest[node], column + _columns(source))
        return earliest[block.head]

    def _place(self, node: Node, column: int, row: int) -> None:
        shape = [(column + across, down) for across in range(_columns(node)) for down in range(_rows(node))]
        while (free := max(self._free_row(across, row + down) - down for across, down in shape)) > row:
            row = free
        self._taken.update({(across, row + down): row + down + 1 for across, down in shape})
        self._cells[node] = (column, row)
        self._lowest = max(self._lowest, row + _rows(node))
        rect = node.rect.suggest(x=START[0] + column * _COLUMN, y=START[1] + row * _ROW)
        node.laid_out_at = (rect.x, rect.y)

    def _free_row(self, column: int, row: int) -> int:
        passed = []
        while (column, row) in self._taken:
            passed.append((column, row))
            row = self._taken[column, row]
        self._taken.update(dict.fromkeys(passed, row))  # So that a tall column is not walked again.
        return row


def _span(start: float, length: float, pitch: int) -> range:
    return range(math.floor(start / pitch), math.ceil((start + min(length, _LARGEST) + _MARGIN) / pitch))


def _columns(node: Node) -> int:
    return _cells_for(node.rect.width, _COLUMN)


def _rows(node: Node) -> int:
    return _cells_for(node.rect.height, _ROW)


def _cells_for(length: float, pitch: int) -> int:
    return math.ceil((length + _MARGIN) / pitch) if 0 < length < _LARGEST else 1
