"""Freed memory counts as held until the allocator returns it to the system. This makes it do so."""

import ctypes
import platform

import pyarrow as pa

from cmeans.limits import MB

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h


def tune() -> None:
    if _glibc is not None:
        # One heap for Arrow, NumPy and all threads, so that each can use what another has freed.
        pa.set_memory_pool(pa.system_memory_pool())
        _glibc.mallopt(_M_ARENA_MAX, 1)
        # Large arrays stay out of it, and go back the moment that they are freed.
        _glibc.mallopt(_M_MMAP_THRESHOLD, MB)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 16 * MB)


def give_back(_short: int = 0) -> None:
    """With glibc, Arrow trims the whole heap."""
    pa.default_memory_pool().release_unused()
