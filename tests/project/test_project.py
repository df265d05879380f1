import json
import os

import pytest

import unity_bridge as ub
from unity_bridge.project import guids

A, B = "a" * 32, "b" * 32


def package(game, folder, name, version="1.0.0", guid=A):
    game.add(f"{folder}/package.json", json.dumps({"name": name, "version": version}))
    game.add(f"{folder}/Runtime/Thing.cs", guid=guid)


def manifest(game, dependencies, name="manifest"):
    game.add(f"Packages/{name}.json", json.dumps({"dependencies": dependencies}), meta=False)


@pytest.mark.parametrize("inside", [".", "Assets", "Assets/No/Such.asset", "Packages/x/Assets/y", "Library/z"])
def test_the_project_is_found_from_any_path_in_it(game, inside):
    assert ub.Project(game / inside).root == game.root


def test_an_assets_folder_alone_marks_a_project(tmp_path):
    assert ub.Project(tmp_path / "MyGame/Assets/A/Damage.asset").root == tmp_path / "MyGame"
    assert ub.Project.find(tmp_path / "MyGame") is None
    with pytest.raises(ub.BridgeError, match="not inside a Unity project"):
        ub.Project(tmp_path)


@pytest.mark.parametrize(
    "name", [".hidden/a.cs", "Samples~/a.cs", "CVS/a.cs", ".a.cs", "a.cs~", "a.tmp", "a.TMP", "cvs"]
)
def test_what_unity_skips_is_not_indexed(game, name):
    game.add(f"Assets/{name}", guid=A)
    game.add("Assets/Folder.tmp/b.cs", guid=B)
    project = ub.Project(game.root)
    assert project.path_of(A) is None and not project.imports(game / "Assets" / name)
    assert project.path_of(B) == game / "Assets/Folder.tmp/b.cs"


@pytest.mark.parametrize(
    "text", ["\ufefffileFormatVersion: 2\r\nguid: {}\r\n", "fileFormatVersion: 2\nguid: {}", "guid: '{}'"]
)
def test_a_meta_as_people_save_it(game, text):
    game.add("Assets/a.cs")
    game.add("Assets/a.cs.meta", text.format(A.upper()), meta=False)
    project = ub.Project(game.root)
    assert project.guid_of("Assets/a.cs") == A and project.path_of(A) == game / "Assets/a.cs"


def test_duplicates_and_a_meta_without_its_file(game):
    for name, guid in {"a.cs": A, "Copy/a.cs": A, "gone.cs": B}.items():
        game.add(f"Assets/{name}", guid=guid)
    (game / "Assets/gone.cs").unlink()
    project = ub.Project(game.root)
    assert project.guids.duplicates() == {A: [game / "Assets/Copy/a.cs", game / "Assets/a.cs"]}
    assert project.path_of(B) is None and project.guids.is_taken(B)


def test_only_the_metas_that_a_question_needs_are_read_and_none_twice(game, monkeypatch):
    for name, guid in {"a.png": None, "b.cs": A, "c.cs": B}.items():
        game.add(f"Assets/{name}", guid=guid)
    read, read_guid = [], guids.read_guid
    monkeypatch.setattr(guids, "read_guid", lambda meta: read.append(os.path.split(meta)[1]) or read_guid(meta))
    project = ub.Project(game.root)
    project.path_of(A, ".cs")
    assert read == ["b.cs.meta"]
    project.guids.duplicates()
    assert project.path_of(B, ".cs") and read == ["b.cs.meta", "a.png.meta", "c.cs.meta"]


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")
def test_links_are_followed_once(game, tmp_path):
    game.add("Assets/Real/a.cs", guid=A)
    game.add("../Outside/b.cs", guid=B)
    for name, target in {"Alias": "Real", "Real/Up": "../..", "Self": "Self", "Out": tmp_path / "Outside"}.items():
        (game / "Assets" / name).symlink_to(target)
    (tmp_path / "Outside/Back").symlink_to(game / "Assets")
    project = ub.Project(game / "Assets/Out/b.cs")
    assert project.guids.duplicates() == {}
    assert project.guids.path_of(A) == game / "Assets/Real/a.cs"
    assert project.guids.path_of(B) == game / "Assets/Out/b.cs"


@pytest.mark.parametrize(
    ("folder", "entry"),
    [
        ("Packages/AnyName", "2.0.0"),
        ("../Shared Code", "file:../../Shared Code"),
        ("Library/PackageCache/com.x@1.0.0", "1.0.0"),
        ("Library/PackageCache/com.x", "file:../x-1.0.0.tgz"),
    ],
)
def test_a_package_is_indexed_under_its_name(game, folder, entry):
    package(game, folder, "com.x")
    manifest(game, {"com.x": entry})
    project = ub.Project(game.root)
    assert project.asset_path(project.path_of(A)) == "Packages/com.x/Runtime/Thing.cs"
    assert project.guid_of("Packages/com.x/Runtime/Thing.cs") == A and project.packages.missing == {}


def test_the_lock_file_picks_among_cached_copies(game):
    package(game, "Library/PackageCache/com.x@1111111111", "com.x")
    package(game, "Library/PackageCache/com.x@2222222222", "com.x", guid=B)
    package(game, "Library/PackageCache/com.removed@1.0.0", "com.removed", guid=B)
    manifest(game, {"com.x": {"version": "https://example.com/x.git", "hash": "1" * 40}}, "packages-lock")
    project = ub.Project(game.root)
    assert project.path_of(A) and not project.path_of(B)


def test_packages_that_are_not_on_disk_are_named(game):
    manifest(game, {"com.git": "https://example.com/x.git", "com.local": "file:../x", "com.unity.modules.ai": "1.0.0"})
    assert list(ub.Project(game.root).packages.missing) == ["com.git", "com.local"]
    game.add("Packages/manifest.json", "{", meta=False)
    assert list(ub.Project(game.root).packages.missing) == ["Packages/manifest.json"]
