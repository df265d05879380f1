"""What the side panel lists for a box, and for the asset's variables."""

from collections.abc import Iterable

from pyruntime.schema import Serialized, added_fields
from pyruntime.vars import ILayer
from unity_bridge.structure.wording import literal
from unity_bridge.views.diagrams.diagram import Rows
from unity_bridge.views.parts import class_name, raw_fields


def variables_of(layer: ILayer) -> list[tuple[str, str, str]]:
    return [(value.name, value.type.label, literal(value.value)) for value in layer.values if value]


def own_fields(part: Serialized, base: type[Serialized]) -> list[tuple[str, str]]:
    """What a class adds to `base`, but for children. An unknown script's fields are as the file has them."""
    added = [field for field in added_fields(type(part), base) if field.name != "nodes"]
    rows = [(field.key, literal(getattr(part, field.name))) for field in added]
    return rows + [(key, _raw_text(value)) for key, value in raw_fields(part, type(part)).items()]


def service_fields(services: Iterable[Serialized], base: type[Serialized]) -> list[tuple[str, str]]:
    rows = []
    for service in services:
        rows += [("service", class_name(service)), ("ticksPerSecond", str(vars(service)["ticks_per_second"]))]
        rows += own_fields(service, base)
    return rows


def origin_fields(node: Serialized, script: Serialized | None) -> list[tuple[str, str]]:
    """What leads a reader from a box to its code and to its place in the file."""
    rows = [("script", str(script.script) + " (no Python class)" * script.unknown)] if script else []
    return rows + ([("fileID", str(node.file_id))] if node.file_id else [])


def summary(fields: Rows) -> str:
    return fields[0][1] if len(fields) == 1 else ", ".join(f"{name} {value}" for name, value in fields)


def _raw_text(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_raw_text, value))}]"
    if hasattr(value, "items"):
        return f"{{{', '.join(f'{key}: {_raw_text(item)}' for key, item in value.items())}}}"
    return str(value)
