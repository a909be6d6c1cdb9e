"""The route behind a drag's preview, called as a server would call it."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cmeans.ui.capacity import door, spare
from cmeans.ui.serving import previews
from cmeans.ui.serving.previews import Desk

DRAG = {"run": "r", "step": 0, "center": 1, "to": [1.5, 2]}


def run(main):
    """In a thread, because Playwright may keep a loop running in this one."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, main).result()


@pytest.fixture
def post(monkeypatch):
    monkeypatch.setattr(previews, "_spare_time", None)  # so that it is put back
    route = previews.route("/lab/")

    async def post(body):
        raw, sent = body if isinstance(body, bytes) else json.dumps(body).encode(), []

        async def receive():
            return {"type": "http.request", "body": raw}

        async def send(message):
            sent.append(message)

        await route.app({"type": "http", "method": "POST", "headers": []}, receive, send)
        return sent[0]["status"], json.loads(sent[1]["body"] or "null")

    return post


def test_without_the_route_nothing_is_offered(monkeypatch):
    monkeypatch.setattr(previews, "_spare_time", None)
    assert Desk().offer(dict) is None


def test_only_its_own_token_reaches_a_desk_and_only_while_the_session_holds_it(post):
    def ask(token):
        return run(post(DRAG | {"token": token}))

    mine, yours = Desk(), Desk()
    tokens = [mine.offer(dict)["token"], yours.offer(lambda _: "yours")["token"]]
    assert [ask(token) for token in tokens] == [(200, DRAG | {"kind": "drag"}), (200, "yours")]
    assert ask("") == (204, None)
    assert mine.offer(None) is None
    del yours
    assert [ask(token) for token in tokens] == [(204, None)] * 2


@pytest.mark.parametrize(
    "wrong",
    [b"", b"\xff", b"[]", b"[" * 999, {"token": None}, {"step": 1.5}, {"center": "1"}, {"to": 1},
     {"to": [float("nan")]}, {"to": [1e200]}, {"to": ["1"]}, {"to": [[1]]}, {"run": "r" * 1000}],
    ids=lambda wrong: str(wrong)[:20],
)  # fmt: skip
def test_a_malformed_request_is_refused(post, wrong):
    desk = Desk()
    good = DRAG | desk.offer(dict)
    assert run(post(wrong if isinstance(wrong, bytes) else good | wrong)) == (400, None)


def test_a_crowd_is_served_in_order_by_one_thread_and_nobody_stands_in_line_twice(post):
    served, desks = [], [Desk() for _ in range(20)]

    def answer(drag):
        served.append((drag["step"], threading.current_thread()))
        return "end"

    async def crowd():
        asks = [DRAG | desk.offer(answer) | {"step": i} for i, desk in enumerate(desks)]
        return await asyncio.gather(*map(post, [*asks, asks[-1]]))

    assert run(crowd()) == [(200, "end")] * 20 + [(204, None)]
    steps, threads = zip(*served, strict=True)
    assert steps == tuple(range(20))
    assert set(threads) == {threads[0]} != {threading.current_thread()}


def test_spare_work_rests_in_between_and_longer_beside_a_page(monkeypatch):
    rests, seconds = [], iter([0, 1] * 3)  # each piece of work takes a second

    async def sleep(length):
        rests.append(length)

    async def work():
        time = spare.SpareTime()
        await time.run(bool)
        with door.inside(is_opening=False):
            await time.run(bool)
        await time.run(bool)

    monkeypatch.setattr(spare, "thread_time", seconds.__next__)
    monkeypatch.setattr(spare, "monotonic", int)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    run(work())
    assert [1 / (1 + rest) for rest in rests] == pytest.approx([1, 0.5, 0.15], abs=0.001)
