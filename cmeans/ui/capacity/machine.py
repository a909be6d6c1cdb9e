"""What this server may use: the host's setting, or else what its container or machine allows."""

from contextlib import suppress
from pathlib import Path

import joblib
import psutil

from cmeans.limits import MB, limits

CGROUPS = Path("/sys/fs/cgroup")
OWN_CGROUPS = Path("/proc/self/cgroup")


def cores() -> int:
    """Unlike `os.cpu_count`, joblib heeds a container's quota."""
    return limits().workers or joblib.cpu_count()


def memory() -> int:
    """In bytes: all that a container is given, or half of a machine, which has other work."""
    if given := limits().memory_mb:
        return given * MB
    whole = psutil.virtual_memory().total
    share = max(
        whole // 2, min(whole * 4 // 5, 1024 * MB)
    )  # half of a small one would be too little
    return min((limit for limit in _container_limits() if limit < whole), default=share)


def _container_limits() -> list[int]:
    """Those of this process's control groups and of the groups above them, in either version."""
    groups, found = [Path()], []
    with suppress(OSError):  # only Linux has them
        groups += [Path(line.split(":/")[-1]) for line in OWN_CGROUPS.read_text("utf-8").split()]
    for group in {above for one in groups for above in (one, *one.parents)}:
        for file in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # "max" means that there is none
                found.append(int((CGROUPS / file).read_text("utf-8")))
    return found
