"""The one way to write a file."""

import os
import uuid
from collections.abc import Mapping
from pathlib import Path


def write_atomically(files: Mapping[Path, bytes]) -> None:
    """None of the files is replaced until all of them are on the disk."""
    devices = [path for path in files if path.exists() and not path.is_file()]
    for device in devices:  # such as /dev/null, which must not be replaced
        device.write_bytes(files[device])
    files = {path: content for path, content in files.items() if path not in devices}
    partial = {path: path.with_name(f".partial-{uuid.uuid4().hex}") for path in files}
    try:
        for path, content in files.items():
            with partial[path].open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path in files:
            partial[path].replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for leftover in partial.values():
            leftover.unlink(missing_ok=True)
