"""The limits on size and time. A host changes one with ``CMEANS_<NAME>`` in the environment."""

import os
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Limits:
    # One table.
    max_file_mb: int = 50
    max_rows: int = 500_000
    max_columns: int = 1_000
    max_cells: int = 10_000_000
    # One question to the app. The Python API has no such limits.
    max_samples: int = 100_000  # of generated data
    max_k: int = 100
    max_iter: int = 1_000
    max_restarts: int = 100_000
    job_seconds: int = 20
    # The whole server.
    workers: int = max(1, (os.cpu_count() or 2) - 1)
    cache_mb: int = 128
    uploads_mb: int = 384
    upload_minutes: int = 10


def limits() -> Limits:
    given = {field.name: os.environ.get(f"CMEANS_{field.name.upper()}") for field in fields(Limits)}
    return Limits(**{name: int(text) for name, text in given.items() if text})
