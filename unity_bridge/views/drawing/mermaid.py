"""A diagram as a Mermaid flowchart. Mermaid places the boxes itself."""

import re
from collections.abc import Collection, Iterable, Sequence

from pyruntime.errors import LimitError
from unity_bridge.structure.looks import FLOW
from unity_bridge.views.diagram import Box, Diagram, Sheet, Wire
from unity_bridge.views.drawing.text import one_line

_BRACKETS = {"pill": ("([", "])"), "diamond": ("{{", "}}")}
# Even between quotes, Mermaid acts on HTML, Markdown, directives and the word "direction".
_ACTIVE = re.compile(r"[^\w ,.=/!?'()+-]|_|^[+-]|(?<=\d)[.)](?= |$)|(?<=direction)\s|(?<=www)\.")
# It finds `$$`, `\n` and `:fa-` after decoding, so an invisible character goes into them.
_ACTIVE_WHEN_DECODED = re.compile(r"(?<=\$)(?=\$)|(?<=\\)(?=n)|(?<=:)(?=fa-)")
_DEEPEST_INDENT = 20
# The lowest defaults of Mermaid 11 and 13. Only the page that draws a diagram can raise them.
_LIMITS = {"characters": 50_000, "links": 500, "levels of groups": 100}
_ROOM_FOR_STAMP = 60


def mermaid(diagram: Diagram, idle: Collection[int] = (), *, any_size: bool = False) -> str:
    """Refuses a diagram that Mermaid would refuse, unless `any_size`."""
    lines = [f"flowchart {'TD' if diagram.sheets[0].flow == 'down' else 'LR'}"]
    tops = [sheet for sheet in diagram.sheets if sheet.owner is None]
    outermost: Sequence[Box | Sheet] = tops if len(tops) > 1 else tops[0].boxes
    pending: list[tuple[Box | Sheet | None, int]] = [(item, 1) for item in reversed(outermost)]
    levels = 0
    while pending:
        item, depth = pending.pop()
        margin = "  " * min(depth, _DEEPEST_INDENT)
        if item is None:
            lines.append(f"{margin}end")
        elif isinstance(item, Box) and not (item.inside and item.inside.owner):
            lines.append(margin + _node(f"n{item.number}", item))
        else:
            name, sheet = (f"n{item.number}", item.inside) if isinstance(item, Box) else (f"s{item.number}", item)
            assert sheet
            levels = max(levels, depth)
            lines.append(f"{margin}subgraph {name} [{_quoted([sheet.title])}]")
            pending += [(None, depth), *((box, depth + 1) for box in reversed(sheet.boxes))]
    lines += [f"  {_edge(number, wire)}" for number, wire in enumerate(diagram.wires)]
    if idle:
        lines += ["  classDef idle opacity:0.4", f"  class {','.join(f'n{number}' for number in sorted(idle))} idle"]
    lines += [f"  notice{number}>{_quoted([notice])}]" for number, notice in enumerate(diagram.notices)]
    if not any_size:
        _check_size(lines, len(diagram.wires), levels)
    return "\n".join(lines) + "\n"


def _check_size(lines: list[str], links: int, levels: int) -> None:
    # JavaScript counts UTF-16 units, and a checkout or a web form may end the lines in CRLF.
    characters = len("\r\n".join(lines).encode("utf-16-le")) // 2 + _ROOM_FOR_STAMP
    for (unit, limit), size in zip(_LIMITS.items(), (characters, links, levels), strict=True):
        if size > limit:
            raise LimitError(
                f"the diagram has {size:,} {unit}, and Mermaid draws no more than {limit:,}",
                help="write SVG or HTML instead (-o FILE.svg, -o FILE.html); "
                "if your Mermaid has higher limits, pass any_size=True (--any-size on the command line)",
            )


def _node(name: str, box: Box) -> str:
    opening, closing = _BRACKETS.get(box.shape, ("[", "]"))
    title = f"{box.title} ({box.badge})" if box.badge not in ("", box.title.lower()) else box.title
    return f"{name}{opening}{_quoted([title, box.detail, *box.lines])}{closing}"


def _edge(number: int, wire: Wire) -> str:
    source, target = (f"n{box.number}" if box.sheet else _node(f"x{number}", box) for box in (wire.source, wire.target))
    output = wire.output_title
    port = wire.input_title
    if wire.style == FLOW:
        words = [output] if len(wire.source.outputs) > 1 and output != "Sync" else []
    else:
        is_one_of_many = sum(other.style != FLOW for other in wire.source.outputs) > 1
        words = [f"{output} to {port}" if is_one_of_many else port]
    arrow = "-.->" if wire.remark else "==>" if wire.style == FLOW else "-->"
    label = f"|{_quoted([*words, *wire.label])}|" if any(words) or wire.label else ""
    return f"{source} {arrow}{label} {target}"


def _quoted(lines: Iterable[str]) -> str:
    texts = (_ACTIVE_WHEN_DECODED.sub("\u2060", one_line(line).strip()) for line in lines)
    escaped = (_ACTIVE.sub(lambda match: f"#{ord(match[0])};", text) for text in texts)
    return f'"{"<br>".join(filter(None, escaped)) or "#160;"}"'
