"""The limits on size and time. A host changes one with ``CMEANS_<NAME>`` in the environment."""

import os
from dataclasses import dataclass, fields

MB = 1 << 20


@dataclass(frozen=True)
class Limits:
    # One table.
    max_file_mb: int = 50
    max_rows: int = 500_000
    max_columns: int = 1_000
    max_cells: int = 10_000_000
    max_megapixels: int = 65  # of one photo, whose file has the same limit as a table's
    # One question to the app. The Python API has no such limits.
    max_samples: int = 100_000  # of generated data
    max_merged: int = 5_000  # samples in hierarchical clustering, which takes 9 n² bytes
    max_k: int = 100
    max_iter: int = 1_000
    max_restarts: int = 100_000
    job_seconds: int = 20  # for all the work of one page together
    # The whole server.
    workers: int | None = None  # these two follow the machine, unless they are given
    memory_mb: int | None = None
    upload_minutes: int = 10


def limits() -> Limits:
    given = {field.name: os.environ.get(f"CMEANS_{field.name.upper()}") for field in fields(Limits)}
    return Limits(**{name: int(text) for name, text in given.items() if text})
