"""Any Unity file: its objects, and how they refer to each other."""

from collections.abc import Callable

from unity_bridge.structure.wording import count, literal
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject, path_text, references


def outline(file: UnityFile, external: Callable[[Fields], str] | None = None) -> list[str]:
    """Lists the objects. `external` describes a reference to another file, which by default shows its GUID."""
    if headless := file.get(0):
        return [f"{key}: {value if isinstance(value, str) else '...'}" for key, value in headless.fields.items()]
    names = {str(entry.file_id): object_name(entry) for entry in file.objects}
    lines = [count(len(file.objects), "object")]
    for entry in file.objects:
        lines.append(names[str(entry.file_id)])
        lines += [
            f"  {path_text(path)} -> {_target(found, names, external)}" for path, found in references(entry.fields)
        ]
    return lines


def object_name(entry: UnityObject) -> str:
    name = entry.fields.get("m_Name")
    quoted = f" {literal(name)}" if name and isinstance(name, str) else ""
    return f"{entry.type_name}{quoted} &{entry.file_id}{' (stripped)' if entry.stripped else ''}"


def _target(reference: Fields, names: dict[str, str], external: Callable[[Fields], str] | None) -> str:
    if "guid" in reference:
        return external(reference) if external else f"&{reference['fileID']} in {reference['guid']}"
    return names.get(reference["fileID"], f"&{reference['fileID']} (missing)")
