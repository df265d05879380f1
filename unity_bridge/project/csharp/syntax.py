"""The types that one C# file declares, as written. No name is resolved here."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.csharp.branches import Guess, choose_branches

_KINDS = {f"{kind}_declaration": kind for kind in ("class", "struct", "enum", "interface")}
_FIRST_TEXT = re.compile(r'\(\s*(?:\w+\s*:\s*)?@?"([^"]+)"')
_PORT = re.compile(r"\b(?:Input|Output)(?:Attribute)?\s*\(\s*(?:Title|Type|Order)\s*=")


Usings = tuple[tuple[str, str], ...]


class Attribute(NamedTuple):
    name: str
    """Without its namespace and the ending `Attribute`."""
    arguments: dict[str, Node]
    """The named ones."""
    text: str
    """Its first argument, if that is a string literal."""


class Member(NamedTuple):
    """A field, a constant, an enum's member, or the backing field of a property."""

    name: str
    type: str
    modifiers: frozenset[str]
    attributes: frozenset[str]
    value: Node | None
    former_names: tuple[str, ...] = ()
    is_conditional: bool = False


class Method(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    returns: str
    modifiers: frozenset[str]
    line: int
    body: Node | None = None


class Declaration(NamedTuple):
    kind: str
    name: str
    """With its namespace, and any types around it."""
    arity: int
    """How many type parameters it has. `Act` and `Act<T>` are two types."""
    modifiers: frozenset[str]
    bases: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    members: tuple[Member, ...]
    methods: tuple[Method, ...]
    constructed: dict[str, Node] | None
    """What the constructor without parameters assigns to each name. None if it does anything else."""
    usings: Usings
    """Each `using` in force: its alias, if it has one, and its target."""
    path: Path
    line: int
    is_broken: bool
    """It has a syntax error outside the bodies of its methods."""
    is_conditional: bool
    """Outside the bodies of its methods, it has an `#if` whose other branch may be the one that is compiled."""
    has_conditional_ports: bool

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def unaliased(self, name: str) -> str:
        return dict(self.usings).get(name, name)


def parse(source: str, path: Path) -> list[Declaration]:
    """The types that the source declares. Outer ones come before those inside them."""
    source, guesses = choose_branches(source)
    found: list[Declaration] = []
    scopes: list[tuple[Node, str, Usings]] = [(syntax_tree(source.encode()), "", ())]
    for scope, prefix, usings in scopes:
        for node in scope.named_children:
            name = prefix + _text(node.child_by_field_name("name"))
            body = node.child_by_field_name("body")
            if node.type == "using_directive":
                usings += ((_text(node.child_by_field_name("name")), type_name(parts(node)[-1])),)
            elif node.type == "file_scoped_namespace_declaration":
                prefix = f"{name}."
                scopes.append((node, prefix, usings))
            elif node.type == "ERROR":
                scopes.append((node, prefix, usings))
            elif body and (node.type in _KINDS or node.type == "namespace_declaration"):
                scopes.append((body, f"{name}.", usings))
                if node.type in _KINDS:
                    found.append(_declaration(node, body, name, usings, path, guesses))
    return found


def read_source(path: StrPath) -> str:
    """The text of a script. A file that cannot be read is empty, and bytes that do not fit are replaced."""
    return files.text_of(files.read_or_empty(path))


def check_encoding(path: Path) -> None:
    """Raises if the script cannot be read, or is in a code page. That may be why something in it was not found."""
    if "\N{REPLACEMENT CHARACTER}" in files.text_of(data := files.read_bytes(path)):
        files.decode(data, path)


def syntax_tree(source: bytes) -> Node:
    return _parser().parse(source).root_node


def type_name(node: Node | None) -> str:
    return re.sub(r"\s+|global::", "", _text(node))


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def descendants(node: Node) -> list[Node]:
    found = [node]
    for each in found:
        found += each.named_children
    return found


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_c_sharp.language()))


def _declaration(node: Node, body: Node, name: str, usings: Usings, path: Path, guesses: list[Guess]) -> Declaration:
    own = [guess for guess in guesses if _shapes(guess, node, body)]
    return Declaration(
        kind=_KINDS[node.type],
        name=name,
        arity=len(_items(node, "type_parameter_list")),
        modifiers=_modifiers(node),
        bases=tuple(map(type_name, _items(node, "base_list"))),
        attributes=tuple(_attributes(node, ("", "type"), usings)),
        members=tuple(
            member._replace(is_conditional=any(_overlaps(guess, child) for guess in own))
            for child in body.named_children
            for member in _members(child, usings)
        ),
        methods=tuple(
            _method(child)
            for child in _children(body, "method_declaration")
            if not _children(child, "explicit_interface_specifier")
        ),
        constructed=_constructed(body, own),
        usings=usings,
        path=path,
        line=(node.child_by_field_name("name") or node).start_point[0] + 1,
        is_broken=_is_broken(node, body),
        is_conditional=bool(own),
        has_conditional_ports=any(_PORT.search(guess.text) for guess in own),
    )


def _shapes(guess: Guess, node: Node, body: Node) -> bool:
    """Whether an `#if` decides which members the type has, and not the whole type or only statements."""
    first, last = node.start_point[0], node.end_point[0]
    blocks = (block for method in _children(body, "method_declaration") for block in _children(method, "block"))
    is_in_a_method = (block.start_point[0] < guess.first_row <= block.end_point[0] for block in blocks)
    return (first <= guess.first_row <= last or first <= guess.last_row <= last) and not any(is_in_a_method)


def _overlaps(guess: Guess, node: Node) -> bool:
    return guess.first_row <= node.end_point[0] and node.start_point[0] <= guess.last_row


def _constructed(body: Node, guesses: list[Guess]) -> dict[str, Node] | None:
    assigned = {}
    for constructor in _children(body, "constructor_declaration"):
        if "static" in _modifiers(constructor) or _items(constructor, "parameter_list"):
            continue
        chained = map(type_name, _children(constructor, "constructor_initializer"))
        if guesses or any(call != ":base()" for call in chained):
            return None
        for statement in parts(constructor.child_by_field_name("body") or constructor):
            expression = parts(statement)[0] if statement.type == "expression_statement" else statement
            if type_name(expression.child_by_field_name("operator")) != "=":
                return None
            assigned[type_name(parts(expression)[0]).removeprefix("this.")] = parts(expression)[-1]
    return assigned


def _is_broken(node: Node, body: Node) -> bool:
    outline = [child for child in (*node.children, *body.children) if child != body]
    return any(child.has_error and child.type != "method_declaration" for child in outline)


def _members(node: Node, usings: Usings) -> Iterator[Member]:
    if node.type not in ("field_declaration", "property_declaration", "enum_member_declaration"):
        return
    is_property = node.type == "property_declaration"
    given = list(_attributes(node, ("field",) if is_property else ("", "field"), usings))
    attributes, modifiers = frozenset(attribute.name for attribute in given), _modifiers(node)
    name, value = _text(node.child_by_field_name("name")), node.child_by_field_name("value")
    former = tuple(old.text for old in given if old.name == "FormerlySerializedAs" and old.text)
    if node.type == "enum_member_declaration":
        yield Member(name, "int", frozenset({"const"}), attributes, value)
    elif is_property and (backing := _backing_field_modifiers(node)):
        owner = "".join(map(type_name, _children(node, "explicit_interface_specifier")))
        of_type = type_name(node.child_by_field_name("type"))
        yield Member(f"<{owner}{name}>k__BackingField", of_type, backing, attributes, value, former)
    for declaration in _children(node, "variable_declaration"):
        of_type = type_name(declaration.child_by_field_name("type"))
        for named, *initializer in map(parts, _children(declaration, "variable_declarator")):
            yield Member(_text(named), of_type, modifiers, attributes, initializer[-1] if initializer else None, former)


def _backing_field_modifiers(node: Node) -> frozenset[str] | None:
    """None unless it is an auto-property. The field is private, and read-only unless there is a `set`."""
    accessors = _items(node, "accessor_list")
    has_code = any(accessor.child_by_field_name("body") for accessor in accessors)
    if not accessors or has_code or _modifiers(node) & {"abstract", "extern"}:
        return None
    can_be_set = any(_text(accessor.child_by_field_name("name")) == "set" for accessor in accessors)
    return _modifiers(node) & {"static"} | ({"private"} if can_be_set else {"private", "readonly"})


def _method(node: Node) -> Method:
    parameters = [parameter for parameter in _items(node, "parameter_list") if parameter.type == "parameter"]
    name = node.child_by_field_name("name") or node
    return Method(
        _text(name),
        tuple(type_name(parameter.child_by_field_name("type")) for parameter in parameters),
        type_name(node.child_by_field_name("returns")),
        _modifiers(node),
        name.start_point[0] + 1,
        node.child_by_field_name("body"),
    )


def _attributes(node: Node, targets: tuple[str, ...], usings: Usings) -> Iterator[Attribute]:
    """The attributes with one of these targets, such as the `field` of `[field: SerializeField]`, or "" for none."""
    for listed in _children(node, "attribute_list"):
        if "".join(map(type_name, _children(listed, "attribute_target_specifier"))).removesuffix(":") not in targets:
            continue
        for attribute in _children(listed, "attribute"):
            given = _items(attribute, "attribute_argument_list")
            named = {_text(name): parts(one)[-1] for one in given if (name := one.child_by_field_name("name"))}
            written = type_name(attribute.child_by_field_name("name"))
            short_name = dict(usings).get(written, written).rpartition(".")[2]
            text = _FIRST_TEXT.search(_text(attribute))
            yield Attribute(short_name.removesuffix("Attribute"), named, text[1] if text else "")


def _modifiers(node: Node) -> frozenset[str]:
    return frozenset(map(_text, _children(node, "modifier")))


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.named_children if child.type == kind]


def _items(node: Node, kind: str) -> list[Node]:
    """The entries of the node's list of this kind, such as its `base_list`."""
    return [item for listed in _children(node, kind) for item in parts(listed)]


def _text(node: Node | None) -> str:
    """The node's source, without the `@` that lets a keyword be a name."""
    return node.text.decode().removeprefix("@") if node and node.text else ""
