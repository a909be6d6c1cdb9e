"""Visitors who share work. The tests move the work and the clock by hand, one step at a time."""

import gc
import math
import threading
import time
import weakref
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from types import SimpleNamespace

import pytest

from cmeans.limits import MB, limits
from cmeans.text import InputError
from cmeans.ui.capacity import cache, memory, pool, turns
from cmeans.ui.capacity.queues import Queue
from cmeans.ui.runtime import jobs

HANG_SECONDS = 60  # reached only if a test fails
HEAVY, STEPS = math.inf, 4
WHOLE = (0, 1, 2, 3)
WAIT = jobs._wait
asking = threading.local()


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """An empty server with four cores, whose clock stands still and whose pages do not wait."""
    state = SimpleNamespace(now=0.0, cached=[], waits=SimpleQueue(), counters=[], held=0)
    put = cache.put

    def wait(waiter):
        state.waits.put(is_in_place := waiter.work.cost.in_place)
        futures.wait([waiter.work.future], HANG_SECONDS if is_in_place else 0)

    for module in (pool, turns, memory):
        monkeypatch.setattr(module, "monotonic", lambda: state.now)
    monkeypatch.setattr(turns, "_cores", Queue(4))
    monkeypatch.setattr(turns, "_cores_for_long_work", Queue(3))
    monkeypatch.setattr(turns, "_beginners", Queue(5))
    monkeypatch.setattr(memory, "budget", memory.Budget(1000 * MB, lambda: state.held))
    monkeypatch.setattr(cache, "_entries", type(cache._entries)(10**6, 600))
    monkeypatch.setattr(cache, "put", lambda *entry: state.cached.append(entry) or put(*entry))
    monkeypatch.setattr(jobs, "session", SimpleNamespace(own=lambda _: asking.own))
    monkeypatch.setattr(jobs, "_wait", wait)
    monkeypatch.setattr(jobs.startup, "is_ready", lambda: True)
    yield state
    left_open = dict(pool._joinable)
    pool._joinable.clear()
    for counter in state.counters:
        counter.orders.put(RuntimeError("the test is over"))
    assert left_open == {}


class Counter:
    """Work that counts to STEPS, and waits for an order before each step."""

    def __init__(self):
        self.orders, self.reached, self.began_from = SimpleQueue(), SimpleQueue(), []

    def __call__(self, work):
        counted = work.value or ()
        self.began_from.append(counted)
        while len(counted) < STEPS and not work.pause_or_stop():
            self.reached.put(counted)
            if isinstance(order := self.orders.get(timeout=HANG_SECONDS), Exception):
                raise order
            counted = (*counted, len(counted))
            work.report(counted, len(counted) / STEPS)
        return counted

    def wait_at(self, count):
        """Let it go on until it has counted so far, and waits for the next order."""
        while len(self.reached.get(timeout=HANG_SECONDS)) < count:
            self.orders.put("step")

    def finish(self, job, steps=STEPS):
        for _ in range(steps):
            self.orders.put("step")
        wait_for(job)


@pytest.fixture
def new_counter(server):
    def make():
        server.counters.append(Counter())
        return server.counters[-1]

    return make


@pytest.fixture
def counter(new_counter):
    return new_counter()


class Visitor:
    def __init__(self, compute, size=HEAVY, resumable=True, needs=0):
        self.compute, self.size = compute, size
        self.options = {"resumable": resumable, "needs": needs, "grows": True}
        self.own = jobs.Waiters()

    def ask(self, question="count"):
        """One run of this visitor's page."""
        return self.ask_all({"job": (question, self.compute)})[0]

    def ask_all(self, wanted, for_news=False):
        asking.own, self.own.has_news = self.own, for_news
        jobs.begin()
        asked = [jobs.ask(name, *one, self.size, **self.options) for name, one in wanted.items()]
        jobs.finish()
        return asked

    def sees(self):
        job = self.ask()
        return job.value, "running" if job.running else job.ended_by

    def stop(self):
        job = self.ask()
        job.waiter.stop()
        return job

    def go_on(self):
        self.ask().waiter.leave()
        return self.ask()


def wait_for(job):
    job.waiter.work.future.exception(HANG_SECONDS)


def until(has_happened):
    deadline = time.monotonic() + HANG_SECONDS
    while not has_happened():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def at_work(counter, count, visitors=2, **options):
    """Visitors who wait for one piece of work, which has counted so far."""
    group = [Visitor(counter, **options) for _ in range(visitors)]
    for visitor in group:
        visitor.ask()
    counter.wait_at(count)
    return group


def test_visitors_see_the_parts_of_one_piece_of_work_which_is_cached_once(server, counter):
    first, second = at_work(counter, 2)
    late = Visitor(counter)
    assert first.sees() == second.sees() == late.sees() == ((0, 1), "running")
    counter.finish(first.ask())
    assert first.sees() == second.sees() == late.sees() == Visitor(counter).sees() == (WHOLE, None)
    assert (counter.began_from, server.cached) == ([()], [("count", WHOLE)])
    assert first.own.by_name == {}


def test_another_question_gets_other_work(counter):
    [first] = at_work(counter, 1, visitors=1)
    other = Visitor(lambda work: "other")
    wait_for(other.ask("another"))
    assert (other.ask("another").value, first.sees()) == ("other", ((0,), "running"))
    counter.finish(first.ask())


def test_a_job_holds_still_while_its_page_is_drawn(counter):
    job = at_work(counter, 1)[0].ask()
    counter.finish(job)
    assert (job.value, job.running) == ((0,), True)


@pytest.mark.parametrize("who", [0, 1])
def test_one_who_stops_keeps_what_was_there_and_the_other_gets_the_answer(server, counter, who):
    group = at_work(counter, 2)
    stopper, other = group[who], group[1 - who]
    wait_for(stopper.stop())
    assert (stopper.sees(), other.sees()) == (((0, 1), "stopped"), ((0, 1), "running"))
    counter.finish(other.ask())
    assert (stopper.sees(), other.sees()) == (((0, 1), "stopped"), (WHOLE, None))
    assert stopper.go_on().value == WHOLE
    assert server.cached == [("count", WHOLE)]


def test_one_who_stopped_can_join_again(counter):
    stopper, other = at_work(counter, 1)
    wait_for(stopper.stop())
    assert stopper.go_on().waiter.work is other.ask().waiter.work
    counter.finish(other.ask())
    assert stopper.sees() == (WHOLE, None)


@pytest.mark.parametrize(("resumable", "begins_from"), [(True, (0, 1)), (False, ())])
def test_the_last_to_stop_ends_the_work_and_may_go_on(server, counter, resumable, begins_from):
    first, last = at_work(counter, 1, resumable=resumable)
    wait_for(first.stop())
    counter.finish(last.stop(), steps=1)
    assert (first.sees(), last.sees()) == (((0,), "stopped"), ((0, 1), "stopped"))
    assert server.cached == []
    counter.finish(last.go_on())
    assert (counter.began_from[-1], last.sees()) == (begins_from, (WHOLE, None))


def test_a_stop_that_comes_after_the_end_changes_nothing(counter):
    first, second = at_work(counter, 1)
    job = first.ask()
    counter.finish(job)
    job.waiter.stop()
    assert first.sees() == second.sees() == (WHOLE, None)


def test_a_newcomer_does_not_join_work_that_is_stopping(counter, new_counter):
    [stopper] = at_work(counter, 1, visitors=1)
    stopping = stopper.stop()
    newcomer = Visitor(fresh := new_counter())
    fresh.finish(newcomer.ask())
    counter.finish(stopping)
    assert (stopper.sees(), newcomer.sees()) == (((0, 1), "stopped"), (WHOLE, None))


def test_going_on_never_falls_back_to_work_that_is_less_far_along(counter, new_counter):
    [ahead] = at_work(counter, 1, visitors=1)
    counter.finish(ahead.stop(), steps=1)
    [behind] = at_work(slow := new_counter(), 1, visitors=1)
    job = ahead.go_on()
    assert job.value == (0, 1)
    assert Visitor(counter).ask().waiter.work is job.waiter.work
    counter.finish(job)
    slow.finish(behind.ask())
    assert ahead.sees() == behind.sees() == (WHOLE, None)


def test_work_goes_on_when_its_first_asker_leaves_and_ends_when_the_last_does(server, counter):
    first, last = at_work(counter, 1)
    job = last.ask()
    first.compute = last.compute = lambda work: "other"
    wait_for(first.ask("another"))
    counter.orders.put("step")
    counter.wait_at(2)
    assert last.sees() == ((0, 1), "running")
    last.ask("another")
    counter.finish(job)
    assert (job.waiter.work.ended_by, job.waiter.work.value) == ("dropped", None)
    assert cache.get("count") is None


def test_work_is_dropped_when_all_pages_are_silent_and_begun_again_for_one_that_returns(
    server, counter
):
    first, second = at_work(counter, 0)
    server.now += 0.6 * pool.ABANDONED_SECONDS
    job = second.ask()
    server.now += 0.6 * pool.ABANDONED_SECONDS
    counter.orders.put("step")
    counter.wait_at(1)
    server.now += 0.6 * pool.ABANDONED_SECONDS
    counter.finish(job, steps=1)
    assert job.waiter.ended_by == "dropped"
    counter.finish(first.ask())
    assert (first.sees(), counter.began_from) == ((WHOLE, None), [(), ()])


def test_a_silent_page_is_not_told_that_it_stopped_what_another_did(server, counter):
    silent, stopper = at_work(counter, 1)
    server.now += pool.ABANDONED_SECONDS + 1
    counter.finish(stopper.stop(), steps=1)
    assert stopper.sees() == ((0, 1), "stopped")
    assert silent.sees() == ((0, 1), "running")
    counter.finish(silent.ask())
    assert silent.sees() == (WHOLE, None)


def test_the_time_limit_ends_the_work_for_all_and_they_go_on_together(server, counter):
    first, second = at_work(counter, 1)
    server.now += limits().job_seconds + 1
    counter.finish(first.ask(), steps=1)
    assert first.sees() == second.sees() == ((0, 1), "timed_out")
    assert server.cached == []
    first.go_on()
    counter.finish(second.go_on())
    assert first.sees() == second.sees() == (WHOLE, None)
    assert counter.began_from == [(), (0, 1)]


def test_an_error_reaches_all_who_wait_and_the_next_run_tries_again(counter):
    group = at_work(counter, 1)
    job = group[0].ask()
    counter.orders.put(MemoryError())
    wait_for(job)
    for visitor in group:
        with pytest.raises(MemoryError):
            visitor.ask()
    counter.finish(group[0].ask())
    assert group[1].sees() == (WHOLE, None)


def test_an_answer_is_cached_although_nobody_collects_it(server, counter):
    [visitor] = at_work(counter, STEPS - 1, visitors=1)
    job = visitor.ask()
    job.waiter.leave()
    counter.finish(job)
    assert server.cached == [("count", WHOLE)]


def test_an_answer_too_large_for_the_cache_stays_with_those_who_asked(monkeypatch, counter):
    monkeypatch.setattr(cache, "put", lambda *entry: False)
    first, second = at_work(counter, 1)
    counter.finish(first.ask())
    assert [first.sees(), second.sees(), first.sees()] == [(WHOLE, None)] * 3
    assert counter.began_from == [()]


def test_light_work_is_done_in_place_once_for_a_class_that_asks_together(server):
    threads, all_have_asked = [], threading.Event()

    def compute(work):
        threads.append(threading.current_thread().name)
        assert all_have_asked.wait(HANG_SECONDS)
        return "slide"

    with ThreadPoolExecutor(20, "page") as pages:
        seen = [pages.submit(Visitor(compute, size=0).sees) for _ in range(20)]
        waits = [server.waits.get(timeout=HANG_SECONDS) for _ in range(19)]
        all_have_asked.set()
    assert [one.result() for one in seen] == [("slide", None)] * 20
    assert waits == [True] * 19
    assert [name.partition("_")[0] for name in threads] == ["page"]


def test_finished_work_holds_neither_its_data_nor_its_other_visitors():
    class Data:
        def compute(self, work):
            assert both_have_asked.wait(HANG_SECONDS)
            return "answer"

    both_have_asked, data = threading.Event(), Data()
    gone, lingering = Visitor(data.compute), Visitor(None)
    held = [weakref.ref(data), weakref.ref(gone.ask().waiter)]
    job = lingering.ask()
    both_have_asked.set()
    wait_for(job)
    del data, gone
    gc.collect()
    assert [one() for one in held] == [None, None]
    assert lingering.sees() == ("answer", None)


def test_short_work_waits_only_for_the_end_of_a_turn(monkeypatch, server, counter):
    monkeypatch.setattr(turns, "_cores", Queue(1))
    [long] = at_work(counter, 1, visitors=1)
    short = Visitor(lambda work: 42)
    job = short.ask("short")
    until(lambda: turns._cores.waiting)
    counter.orders.put("step")
    counter.wait_at(2)
    server.now += 1
    assert short.ask("short").running
    assert job.waiter.work.turns.mostly_waiting
    counter.orders.put("step")
    wait_for(job)
    assert short.ask("short").value == 42
    assert job.waiter.work.turns.seconds == 0  # waiting does not count toward the time limit
    counter.finish(long.ask())


def test_the_time_limit_holds_for_all_the_work_of_a_page(server, new_counter):
    """Each of these would be within the limit by itself."""
    first, second, visitor = new_counter(), new_counter(), Visitor(None)
    page = {"a": ("first", first)}

    def spend(job):
        server.now += 0.7 * limits().job_seconds
        job.waiter.keep_waiting()

    [job] = visitor.ask_all(page)
    first.wait_at(1)
    spend(job)
    first.finish(job)
    page["b"] = ("second", second)
    job = visitor.ask_all(page, for_news=True)[1]
    second.wait_at(1)
    spend(job)
    second.finish(job, steps=1)
    ends = [(job.value, job.ended_by) for job in visitor.ask_all(page, for_news=True)]
    assert ends == [(WHOLE, None), ((0, 1), "timed_out")]
    job.waiter.leave()  # "Go on" gives the whole time again
    job = visitor.ask_all(page)[1]
    second.wait_at(2)
    spend(job)
    second.finish(job)
    assert visitor.ask_all(page, for_news=True)[1].value == WHOLE


def test_a_page_that_still_waits_keeps_its_other_answers_when_the_cache_loses_them(counter):
    visitor, made = Visitor(None), []
    page = {"a": ("first", lambda work: made.append(1) or "answer"), "b": ("count", counter)}
    wait_for(visitor.ask_all(page)[0])
    visitor.ask_all(page, for_news=True)
    assert cache.evict(10**9)
    first, second = visitor.ask_all(page, for_news=True)
    assert (first.value, made) == ("answer", [1])
    counter.finish(second)


def test_of_the_work_that_waits_to_begin_the_smallest_goes_first(monkeypatch, counter):
    monkeypatch.setattr(turns, "_beginners", Queue(1))
    [first] = at_work(counter, 1, visitors=1)
    order, asked = [], []
    for size in (5e7, 1e7, 3e7):
        asked.append(Visitor(lambda work: order.append(work.question) or 1, size).ask(size))
    until(lambda: turns._beginners.waiting == 3)
    counter.finish(first.ask())
    for job in asked:
        wait_for(job)
    assert order == [1e7, 3e7, 5e7]


def test_work_waits_for_memory_and_lets_smaller_work_pass(monkeypatch, counter):
    monkeypatch.setattr(turns, "_beginners", Queue(2))
    [first] = at_work(counter, 1, visitors=1, needs=600 * MB)
    large = Visitor(lambda work: "large", needs=600 * MB)
    small = Visitor(lambda work: "small", needs=100 * MB)
    waiting = large.ask("large")
    wait_for(small.ask("small"))
    assert (small.ask("small").value, large.ask("large").running) == ("small", True)
    counter.finish(first.ask())
    wait_for(waiting)
    assert large.ask("large").value == "large"


def test_work_that_cannot_fit_is_refused_before_it_begins(server, counter):
    server.held, visitor = 800 * MB, Visitor(counter, needs=300 * MB)
    with pytest.raises(InputError, match=r"about 300 MB of memory, and the server has 1[23]\d MB"):
        wait_for(visitor.ask())
        visitor.ask()
    assert counter.began_from == []


def test_work_that_outgrows_the_budget_is_cut_short_with_what_it_has(server, counter):
    [visitor] = at_work(counter, 1, visitors=1, needs=100 * MB)
    server.held, server.now = 300 * MB, 0.05
    counter.orders.put("step")
    counter.wait_at(2)
    server.held, server.now = 600 * MB, 0.1  # joining its parts would take as much again
    counter.finish(visitor.ask(), steps=1)
    assert visitor.sees() == ((0, 1, 2), "no_memory")


def test_a_page_waits_in_line_until_its_work_begins_and_says_so(monkeypatch, server, counter):
    monkeypatch.setattr(turns, "_beginners", Queue(1))
    [first] = at_work(counter, 1, visitors=1)
    told, looks = [], []

    def wait(future, *_):
        """The first look is too early, and after the third, the work ahead ends."""
        looks.append(list(told))
        if len(looks) == 3:
            for _ in range(STEPS):
                counter.orders.put("step")
        return not futures.wait([future], HANG_SECONDS * (len(looks) >= 3)).not_done

    @contextmanager
    def telling():
        told.append("in line")
        yield
        told.clear()

    monkeypatch.setattr(jobs, "_wait", WAIT)
    monkeypatch.setattr(jobs.session, "wait", wait, raising=False)
    monkeypatch.setattr(jobs.line, "told", telling)
    job = Visitor(lambda work: 42).ask("second")
    assert (job.value, job.running) == (42, False)
    assert looks == [[], ["in line"], ["in line"], []]
    assert first.sees() == (WHOLE, None)


def test_long_work_leaves_a_core_to_new_work(monkeypatch, server, new_counter):
    monkeypatch.setattr(turns, "_cores", Queue(2))
    monkeypatch.setattr(turns, "_cores_for_long_work", Queue(1))
    counters = [new_counter(), new_counter()]
    asked = [Visitor(counter).ask(number) for number, counter in enumerate(counters)]
    for counter in counters:
        counter.wait_at(0)
    server.now += 1
    for counter in counters:
        counter.orders.put("step")
    until(lambda: turns._cores_for_long_work.waiting)
    short = Visitor(lambda work: 42)
    wait_for(short.ask("short"))
    assert (short.ask("short").value, turns._cores_for_long_work.waiting) == (42, 1)
    for counter in counters * STEPS:
        counter.orders.put("step")
    for job in asked:
        wait_for(job)
