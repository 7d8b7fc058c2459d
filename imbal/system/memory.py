"""Give memory that has been freed back to the system."""

import ctypes
import platform


def release_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread alone."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
