"""The one way to write a file."""

import os
from pathlib import Path

import pytest

from imbal import InputError
from imbal.system.output_files import OutputKind, write_atomically

GREETING = OutputKind("greeting", lambda path: path.read_text().startswith("Hello"))


def test_a_replaced_file_keeps_its_mode_even_while_it_is_written():
    Path("a").write_text("Hello")
    Path("a").chmod(0o600)
    with GREETING.writing(Path("a")) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
    assert Path("a").stat().st_mode & 0o777 == 0o600


def test_a_link_is_followed():
    Path("a").write_text("Hello")
    Path("link").symlink_to("a")
    GREETING.write(Path("link"), b"Hello again")
    assert Path("link").is_symlink()
    assert Path("a").read_text() == "Hello again"


def test_a_pipe_is_written_to_and_stays():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        GREETING.write(Path("pipe"), b"Hello")
        assert reader.read() == b"Hello"
    assert Path("pipe").is_fifo()


def test_an_error_midway_leaves_the_earlier_file_and_nothing_else():
    Path("a").write_text("Hello")
    with pytest.raises(KeyboardInterrupt), GREETING.writing(Path("a")) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a": "Hello"}


def test_no_file_of_a_set_is_replaced_if_another_cannot_be_written():
    Path("a").write_text("earlier")
    with pytest.raises(OSError):
        write_atomically({Path("a"): b"new", Path("a/b"): b"new", Path("c"): b"new"})
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a": "earlier"}


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("mine", "is no greeting"),
        ("binary", "is no greeting"),
        ("folder", "is a folder"),
        ("mine/a", "is a file, and no folder"),
        ("circle", "cannot be written"),
        ("x" * 300, "cannot be written"),
    ],
    ids=lambda text: text[:20],
)
def test_the_check_names_the_cause(path, cause):
    Path("mine").write_text("mine")
    Path("binary").write_bytes(b"\xff\xfe")
    Path("folder").mkdir()
    Path("circle").symlink_to("circle")
    with pytest.raises(InputError, match=cause):
        GREETING.check(Path(path))


def test_missing_folders_are_made_by_the_write_and_not_by_the_check():
    GREETING.check(Path("a/b/c"))
    assert not Path("a").exists()
    GREETING.write(Path("a/b/c"), b"Hello")
    assert Path("a/b/c").read_text() == "Hello"
