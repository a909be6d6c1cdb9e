import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cmeans import InputError
from cmeans.limits import MB
from cmeans.ui.capacity import errands, memory, turns
from cmeans.ui.capacity.queues import Queue


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    for name in ("_cores", "_beginners"):
        monkeypatch.setattr(turns, name, Queue(1))
    monkeypatch.setattr(memory, "UNCLAIMED_SHARE", 0)
    monkeypatch.setattr(memory, "budget", memory.Budget(500 * MB, lambda: 400 * MB))
    yield
    assert (turns._cores._free, turns._beginners._free) == (1, 1)
    assert memory.budget.claim_free(10**10).size == 100 * MB


def test_an_errand_that_takes_long_lets_others_use_its_core(monkeypatch):
    monkeypatch.setattr(errands, "NEW_SECONDS", 0.01)
    passed = threading.Event()

    def another():
        with errands.errand(10 * MB):
            passed.set()

    with ThreadPoolExecutor(1) as thread, errands.errand(10 * MB):
        thread.submit(another)
        assert passed.wait(60)


def test_new_data_leaves_room_to_work_on_it():
    with errands.errand(90 * MB) as claim:
        assert claim.size == 90 * MB
    with (
        pytest.raises(InputError, match="100 MB to spare"),
        errands.errand(90 * MB, is_new_data=True),
    ):
        pass
