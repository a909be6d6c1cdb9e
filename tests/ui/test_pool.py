import threading
import time

import numpy as np

from cmeans.limits import limits
from cmeans.ui.runtime import cache, pool
from cmeans.ui.runtime.pool import Job


def until_stopped(job):
    rounds = 0
    while not job.should_stop():
        rounds += 1
        time.sleep(0.002)
    return rounds


def started(work):
    job = Job(work)
    job.start()
    return job


def test_jobs_take_turns_and_a_short_one_is_not_stuck_behind_long_ones():
    lock, active, most = threading.Lock(), [0], [0]

    def long(job):
        while not job.should_stop():
            with lock:
                active[0] += 1
                most[0] = max(most[0], active[0])
            time.sleep(0.002)
            with lock:
                active[0] -= 1
            job.want()
        return "partial"

    heavy = [started(long) for _ in range(limits().workers + 2)]
    short = started(lambda job: 42)
    short.future.result(60)
    assert short.value == 42
    assert all(job.running for job in heavy)
    for job in heavy:
        job.stop()
        job.future.result(60)
    assert {(job.value, job.ended_by) for job in heavy} == {("partial", "stopped")}
    assert 1 <= most[0] <= limits().workers


def test_a_job_that_nobody_waits_for_is_dropped(monkeypatch):
    monkeypatch.setattr(pool, "ABANDONED_SECONDS", 0.05)
    job = started(until_stopped)
    job.future.result(60)
    assert job.ended_by == "dropped"


def test_a_job_that_runs_out_of_time_keeps_what_it_has(monkeypatch):
    monkeypatch.setenv("CMEANS_JOB_SECONDS", "1")
    monkeypatch.setattr(pool, "ABANDONED_SECONDS", 60)
    job = started(until_stopped)
    job.future.result(60)
    assert job.ended_by == "timed_out"
    assert job.value > 0


def test_the_cache_is_bounded_in_bytes():
    part = limits().cache_mb * 2**20 // 4
    for index in range(6):
        assert cache.put(("test", index), {"arrays": [np.empty(part, np.uint8)]})
    assert [index for index in range(6) if cache.get(("test", index))] == [3, 4, 5]
    assert not cache.put("too large", np.empty(3 * part, np.uint8))
