import os
import stat

import pytest

from unity_bridge import BridgeError, LimitError, UnityFile, files

HEAD = b"%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
OBJECT = b"--- !u!1 &1\nGameObject:\n  m_Name: A\n"


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        (b"", "empty", None),
        (b"\xef\xbb\xbf\r\n", "empty", None),
        (b"\0\0\0\x99\0\0\x01\0\0\0\0\x11", "binary", None),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "Git LFS", 1),
        (HEAD + OBJECT + b"<<<<<<< HEAD\n  a: 1\n=======\n>>>>>>> b\n", "merge conflict", 6),
        (b"guid: 1\n<<<<<<< HEAD\n", "merge conflict", 2),
        (HEAD + OBJECT + OBJECT, "fileID 1 is repeated; line 3", 6),
        (HEAD, "truncated", 2),
        ((HEAD + OBJECT).replace(b"\n", b"\r"), "CR alone", 1),
        (HEAD + OBJECT + b"--- !u!1 &", "truncated", 6),
        (HEAD + OBJECT + b"--- !u!1 &2\nGameObject:\n", "truncated", 7),
        (HEAD + OBJECT + b"  m_Fa", "truncated", 6),
        (HEAD + OBJECT + b"  ", "truncated", 6),
        (b"a: \0", "binary", None),
        (HEAD + OBJECT + b"  m_Father: {fileID: 1", "truncated", 6),
        (HEAD + OBJECT + b"  text: 'one\n\n    two\n", "truncated", 6),
        (HEAD + OBJECT + b"  m_Father: {fileID: 2}\n  m_Tag: Unta", "truncated", 7),
        (HEAD + OBJECT + b"  a: caf\xe9\n", "not UTF-8", 6),
        ((HEAD + OBJECT).decode().encode("utf-16"), "not UTF-8", 1),
        (HEAD + OBJECT + b"   b: 1\n  c: 2\n", "indented under a value", 6),
        (HEAD + OBJECT + b" b: 1\n  c: 2\n", "not indented like", 6),
        (HEAD + OBJECT + b"\tb: 1\n  c: 2\n", "tab", 6),
        (HEAD + OBJECT + b"  # note: this\n  c: 2\n", "comments", 6),
        (HEAD + OBJECT + b"  b: |\n    text\n  c: 2\n", "block scalars", 6),
        (HEAD + OBJECT + b'  b: "\\q"\n  c: 2\n', "unknown escape", 6),
        (b"just some words\n", "not a Unity text file", 1),
    ],
)
def test_an_unreadable_file_names_its_cause_its_line_and_what_to_do(data, cause, line, tmp_path):
    path = tmp_path / "bad.asset"
    path.write_bytes(data)
    with pytest.raises(BridgeError, match=cause) as raised:
        UnityFile.load(path)
    assert (raised.value.path, raised.value.line) == (path, line)
    assert raised.value.help


def test_a_folder_and_a_missing_file_are_refused(tmp_path):
    with pytest.raises(BridgeError, match="folder"):
        UnityFile.load(tmp_path)
    with pytest.raises(BridgeError, match="cannot read"):
        UnityFile.load(tmp_path / "nothing.asset")


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "".join(" " * level + "a:\n" for level in range(depth)),
        lambda depth: "a:\n" + "- " * depth + "x\n",
        lambda depth: "a: " + "[" * depth + "]" * depth + "\n",
    ],
)
def test_nesting_has_a_limit(nested):
    assert UnityFile.from_bytes(nested(190).encode())[0].fields["a"]
    with pytest.raises(LimitError, match="200 levels"):
        UnityFile.from_bytes(nested(2000).encode())


def test_size_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_SIZE", 10)
    (tmp_path / "a.asset").write_bytes(HEAD + OBJECT)
    with pytest.raises(LimitError, match="1 GiB"):
        UnityFile.load(tmp_path / "a.asset")


@pytest.fixture
def edited(tmp_path):
    (tmp_path / "a.asset").write_bytes(HEAD + OBJECT)
    file = UnityFile.load(tmp_path / "a.asset")
    file[1].fields["m_Name"] = "B"
    return file


def test_a_file_that_changed_on_disk_is_not_saved_over(edited):
    edited.path.write_bytes(theirs := HEAD + OBJECT.replace(b"A\n", b"C\n"))
    with pytest.raises(BridgeError, match="changed on disk"):
        edited.save(edited.path)
    assert edited.path.read_bytes() == theirs


def test_a_file_can_be_saved_twice(edited):
    edited.save()
    edited[1].fields["m_Name"] = "A"
    edited.save()
    assert edited.path.read_bytes() == HEAD + OBJECT


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and links")
def test_a_save_keeps_permissions_and_links(edited):
    edited.path.chmod(0o640)
    (link := edited.path.with_name("link.asset")).symlink_to(edited.path)
    edited.save(link)
    assert link.is_symlink()
    assert stat.S_IMODE(edited.path.stat().st_mode) == 0o640
    assert b"m_Name: B" in edited.path.read_bytes()


def test_a_read_only_file_is_not_replaced(edited, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write anything.
    with pytest.raises(BridgeError, match="read-only"):
        edited.save()


@pytest.mark.parametrize(
    ("failure", "raised"), [(OSError(28, "No space left"), BridgeError), (KeyboardInterrupt, None)]
)
def test_a_failed_save_leaves_the_old_file_and_nothing_else(edited, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised or failure):
        edited.save()
    assert list(edited.path.parent.iterdir()) == [edited.path]
    assert edited.path.read_bytes() == HEAD + OBJECT
