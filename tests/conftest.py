import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """Other people's data files, which may not be shipped with the project."""
    folder = os.environ.get("CMEANS_CORPUS")
    if not folder:
        pytest.skip("CMEANS_CORPUS does not name a folder of third-party data files")
    return Path(folder)
