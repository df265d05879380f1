"""Fields that a run may not read as Unity does."""

from collections.abc import Iterator
from itertools import chain

from pyruntime.schema import Asset, added_fields
from pyruntime.schema.enums import unknown_enum_values
from pyruntime.schema.scripts import CS_FILE_ID, is_built_in
from unity_bridge.project.project import Project
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.unityyaml import UnityFile
from unity_bridge.unityyaml.values import RepeatedKey
from unity_bridge.validation.rules.wording import words


@rule("UNI012", "repeated-field", Severity.ERROR)
def repeated_field(asset: Asset, file: UnityFile) -> Iterator[Finding]:
    """An object of a graph, state machine, tree or dialog has one field twice, with different values.

    This follows a merge in which only the conflict markers were deleted. A run here takes the last value. Other files
    are not checked, since Unity itself repeats keys in some.
    """
    suspects = [entry for entry in file.objects if not entry.row]  # A template has no key twice.
    if RepeatedKey not in map(type, chain.from_iterable([entry.fields for entry in suspects])):
        return
    for entry in suspects:
        for key, value in entry.fields.items():
            if isinstance(key, RepeatedKey) and value != entry.fields[str(key)]:
                message = f"{words(entry, file)} has {key} twice, with different values"
                yield Finding(at(entry, str(key)), message, "keep the one that is right")


@rule("UNI013", "twin-field-not-in-csharp", Severity.WARNING)
def twin_field_not_in_csharp(asset: Asset, project: Project) -> Iterator[Finding]:
    """A Python class of your own has a field that its C# does not serialize, so Unity runs without that value.

    The C# field may have been renamed. This needs your classes imported, as `--tasks` does.
    """
    for cls, entry in {type(entry): entry for entry in reversed(asset.stored)}.items():
        if is_built_in(cls) or entry.unknown or entry.script.file_id != CS_FILE_ID:
            continue
        from unity_bridge.project.csharp.serialization import serialized_fields

        if not (declaration := project.scripts.by_guid(entry.script.guid)):
            continue
        lineage = project.scripts.lineage(declaration)
        if lineage.root is None or any(part.is_broken or part.is_conditional for part in lineage.parts()):
            continue
        names = serialized_fields(project.scripts, declaration)
        for field in added_fields(cls, lineage.root):
            if field.key not in names:
                message = (
                    f"the Python class {cls.__name__} has the field {field.key}, but {declaration.path.name} does not"
                )
                yield Finding(at(entry, field.key), message, "rename or remove the field in Python, and set it again")


@rule("UNI016", "unknown-enum-value", Severity.WARNING)
def unknown_enum_value(asset: Asset) -> Iterator[Finding]:
    """An enum field holds a number that its enum does not declare.

    The asset may come from a newer version of the package, such as one with a further effect for a dialog's choices.
    A run here does what the known version does with that number, which is mostly nothing.
    """
    for stray in unknown_enum_values(asset.stored or asset.objects()):
        members = ", ".join(member.label for member in type(stray.value))
        yield Finding(
            at(stray.owner, *stray.steps), str(stray), f"check the version of the C#, or pick one of {members}"
        )


@rule("UNI018", "twin-field-misspelt", Severity.ERROR)
def twin_field_misspelt(asset: Asset) -> Iterator[Finding]:
    """An object lacks a field of your Python class, but has one with nearly that name, so a run refuses it.

    This needs your classes imported, as `--tasks` does.
    """
    for entry in asset.stored:
        if error := entry.load_error:
            yield Finding(at(entry), error.message, error.help or "")
