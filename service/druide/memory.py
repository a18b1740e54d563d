"""Giving freed memory back to the system."""

import ctypes
import platform

_GLIBC = platform.libc_ver()[0] == "glibc"


def release_memory() -> None:
    """glibc keeps what a still's search has freed, 50 MB or more, unless it is asked."""
    if _GLIBC:
        ctypes.CDLL(None).malloc_trim(0)
