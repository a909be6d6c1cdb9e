"""The budget, on a server whose memory the tests set by hand; and where its size comes from."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from cmeans import InputError
from cmeans.limits import MB
from cmeans.ui.capacity import machine, memory


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(memory, "UNCLAIMED_SHARE", 0)
    monkeypatch.setattr(memory, "EVICT_SECONDS", 0)
    monkeypatch.setattr(memory, "LARGE", 1000 * MB)
    state = SimpleNamespace(held=400, evicted=[])
    state.budget = memory.Budget(1000 * MB, lambda: state.held * MB)

    def evictor(name, size):
        def evict(short):
            state.evicted.append(name)
            state.held -= size

        return evict

    state.budget.harmless = [evictor("sessions", 10), evictor("cache", 50)]
    state.budget.last_resorts = [evictor("absent", 100), evictor("earlier", 100)]
    state.budget.last_resorts_hold = lambda: 200 * MB
    return state


def fits_at_once(server, size, **options):
    try:
        with server.budget.claim(size * MB, lambda: True, **options):
            return True
    except InputError:
        return False


@pytest.mark.parametrize(
    ("size", "evicted"),
    [(600, 0), (605, 1), (650, 2), (700, 3), (860, 4)],
)
def test_no_more_is_thrown_out_than_a_claim_needs(server, size, evicted):
    assert fits_at_once(server, size)
    assert server.evicted == ["sessions", "cache", "absent", "earlier"][:evicted]


def test_no_table_is_dropped_for_what_would_not_fit_anyway(server):
    assert not fits_at_once(server, 861)
    assert server.evicted == ["sessions", "cache"]


def test_a_claim_waits_for_another_and_no_table_is_dropped_meanwhile(server):
    is_waiting = threading.Event()
    with ThreadPoolExecutor(1) as thread:
        with server.budget.claim(500 * MB):
            second = thread.submit(server.budget.claim, 600 * MB, is_waiting.set)
            assert is_waiting.wait(60)
            assert not second.done()
        assert second.result(60).size == 600 * MB
    assert not {"absent", "earlier"} & set(server.evicted)


def test_work_that_has_taken_its_claim_does_not_count_twice_and_what_else_grows_counts(server):
    server.budget.harmless = ()
    with server.budget.claim(300 * MB):
        server.held += 300
        assert (fits_at_once(server, 300), fits_at_once(server, 301)) == (True, False)
        server.held += 100
        assert (fits_at_once(server, 200), fits_at_once(server, 201)) == (True, False)


def test_what_work_leaves_behind_counts_while_other_work_has_not_yet_taken_its_claim(server):
    server.budget.harmless = ()
    with server.budget.claim(300 * MB):
        with server.budget.claim(200 * MB) as claim:
            server.held, claim.left = 550, 150 * MB
        assert (fits_at_once(server, 150), fits_at_once(server, 151)) == (True, False)


def test_beside_other_work_a_large_claim_leaves_room_for_clicks(server, monkeypatch):
    monkeypatch.setattr(memory, "LARGE", 50 * MB)
    with server.budget.claim(300 * MB):
        assert (fits_at_once(server, 250), fits_at_once(server, 251)) == (True, False)
    assert server.evicted == []


def test_what_could_never_fit_is_refused_at_once_and_with_no_advice_to_wait(server):
    server.budget.when_empty = 400 * MB
    with (
        server.budget.claim(100 * MB),
        pytest.raises(InputError, match="at most 600 MB") as refusal,
    ):
        server.budget.claim(601 * MB)
    assert (server.evicted, "again" in str(refusal.value)) == ([], False)


def test_small_work_goes_on_when_the_budget_is_full(server):
    server.held = 2000
    assert fits_at_once(server, 0.5)


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"memory.max": 690 * MB}, 690),
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 800 * MB}, 800),
        ("4:memory:/docker/x\n3:cpu:/", {"memory/memory.limit_in_bytes": 512 * MB}, 512),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 4000),
        (None, {}, 4000),
    ],
)
def test_the_budget_is_a_containers_limit_or_half_of_the_machine(
    monkeypatch, tmp_path, own, files, expected
):
    for name, text in (files | ({"own": own} if own else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8000 * MB))
    assert machine.memory() == expected * MB
    monkeypatch.setenv("CMEANS_MEMORY_MB", "900")
    assert machine.memory() == 900 * MB


@pytest.mark.parametrize(("whole", "expected"), [(1000, 800), (1500, 1024), (3000, 1500)])
def test_a_small_machine_gives_more_than_half(monkeypatch, whole, expected):
    monkeypatch.setattr(machine, "_container_limits", list)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=whole * MB))
    assert machine.memory() == expected * MB


@pytest.mark.skipif(not hasattr(psutil.Process, "cpu_affinity"), reason="macOS has no affinity")
def test_the_cores_are_those_that_the_process_may_use():
    process = psutil.Process()
    allowed = process.cpu_affinity()
    process.cpu_affinity(allowed[:1])
    try:
        assert machine.cores() == 1
    finally:
        process.cpu_affinity(allowed)
