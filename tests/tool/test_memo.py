"""The one store of answers, for the tool and for hooks."""

import os
import shutil

import pytest

from chiffres import Memos, file_digest
from chiffres.base import memo


@pytest.fixture
def memos(tmp_path):
    return Memos(tmp_path / "book/memos")


def computed_for(memos, each, **options):
    """The inputs, among these, for which the answer had to be computed."""
    calls = []
    for inputs in each:
        assert memos.remembered("slot", inputs, lambda i=inputs: calls.append(i), **options) is None
    return calls


def test_a_slot_keeps_as_many_answers_as_its_capacity(memos):
    assert computed_for(memos, "aabba") == ["a", "b", "a"]
    shutil.rmtree(memos.folder)
    assert computed_for(memos, "abab", capacity=2) == ["a", "b"]
    computed_for(memos, "cde", capacity=2)
    assert len(list(memos.path_of("slot").iterdir())) == 2


def test_an_answer_that_is_refused_damaged_or_cannot_be_stored_is_computed_again(memos):
    assert computed_for(memos, "aa", is_kept=lambda _: False) == ["a", "a"]
    computed_for(memos, "a")
    path = memos.path_of("slot")
    path.write_bytes(path.read_bytes()[:-1])
    assert computed_for(memos, "aa") == ["a"]
    shutil.rmtree(memos.folder)
    memos.folder.write_text("in the way")
    assert computed_for(memos, "aa") == ["a", "a"]


def test_files_are_written_again_when_they_or_their_inputs_change(tmp_path):
    def is_written(root, text):
        calls = []

        def write():
            calls.append((root / "out").write_text(text))
            return [root / "out"]

        Memos(root / "memos").keep_written("slot", text, write)
        assert (root / "out").read_text() == text
        return bool(calls)

    root, copy = tmp_path / "book", tmp_path / "copy"
    root.mkdir()
    assert [is_written(root, text) for text in "aab"] == [True, False, True]
    shutil.copytree(root, copy)
    assert not is_written(copy, "b")
    (copy / "out").write_text("edited")
    assert is_written(copy, "b") and not is_written(root, "b")
    (root / "out").unlink()
    assert is_written(root, "b")


def test_a_large_file_is_read_once_until_it_is_touched(memos, tmp_path, monkeypatch):
    reads, path = [], tmp_path / "large"
    monkeypatch.setattr(memo, "SETTLED_SECONDS", -1)
    monkeypatch.setattr(memo, "file_digest", lambda p: reads.append(p) or file_digest(p))
    path.write_bytes(b"a" * memo.LARGE_BYTES)
    assert memos.file_digest(path) == memos.file_digest(path) == file_digest(path)
    assert reads.count(path) == 1
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(b"b" * memo.LARGE_BYTES)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert memos.file_digest(path) == file_digest(path)
