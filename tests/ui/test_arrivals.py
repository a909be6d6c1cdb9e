"""The middleware, around an app that only notes what reaches it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from cmeans.limits import MB
from cmeans.ui.capacity import door, memory
from cmeans.ui.serving import arrivals

HANG_SECONDS = 60


def run(main):
    """In a thread, since Playwright may have this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(main, HANG_SECONDS)).result()


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(held=400, reached=[], statuses=[])
    monkeypatch.setattr(memory, "UNCLAIMED_SHARE", 0)
    monkeypatch.setattr(memory, "budget", memory.Budget(1000 * MB, lambda: state.held * MB))

    async def app(scope, receive, send):
        state.reached.append(scope["path"])
        await receive()

    async def send(message):
        state.statuses += [message["status"]] if "status" in message else []

    async def put(name, size, receive=lambda: asyncio.sleep(0)):
        headers = [(b"content-length", b"%d" % (size * MB))]
        scope = {"type": "http", "method": "PUT", "path": name, "headers": headers}
        await middleware(scope, receive, send)

    middleware, state.put = arrivals.UploadsWaitOutside(app), put
    return state


def test_a_large_upload_waits_for_memory_while_a_small_one_passes(server):
    async def main():
        with memory.budget.claim(300 * MB):
            large = asyncio.create_task(server.put("large", 50))
            await asyncio.sleep(0)
            await server.put("small", 5)
            assert server.reached == ["small"]
        await large

    run(main())
    assert server.reached == ["small", "large"]
    assert memory.budget.claim_free(10**10).size == 600 * MB


def test_stalled_uploads_hold_up_no_other(server, monkeypatch):
    monkeypatch.setattr(arrivals, "PLACE_SECONDS", 0.01)

    async def main():
        moves = asyncio.Event()
        stalled = asyncio.gather(*(server.put("stalled", 5, moves.wait) for _ in range(4)))
        await asyncio.sleep(0)
        await server.put("quick", 5)
        moves.set()
        await stalled

    run(main())
    assert sorted(server.reached) == ["quick", *["stalled"] * 4]


@pytest.mark.parametrize(("held", "reached", "statuses"), [(800, ["file"], []), (950, [], [503])])
def test_an_upload_is_turned_away_unread_only_if_its_bytes_do_not_fit(
    server, held, reached, statuses
):
    server.held = held
    run(server.put("file", 50))
    assert (server.reached, server.statuses) == (reached, statuses)


def test_only_a_newcomers_first_request_waits_while_pages_are_in_line(monkeypatch):
    line, heard = [0], []
    monkeypatch.setattr(door, "waiting", lambda: line[0])

    async def app(scope, receive, send):
        while True:
            heard.append((await receive())["text"])

    async def main():
        middleware = arrivals.NewcomersWaitOutside(app)
        old, new = sockets = asyncio.Queue(), asyncio.Queue()
        tasks = [
            asyncio.create_task(middleware({"type": "websocket"}, q.get, None)) for q in sockets
        ]

        async def say(socket, text, until):
            socket.put_nowait({"type": "websocket.receive", "text": text})
            while len(heard) < until:
                await asyncio.sleep(0.02)

        await say(old, "opens", 1)
        line[0] = 100
        await say(new, "newcomer opens", 0)
        await asyncio.sleep(0.05)
        await say(old, "clicks", 2)
        line[0] = 0
        await say(new, "newcomer clicks", 4)
        for task in tasks:
            task.cancel()

    run(main())
    assert heard == ["opens", "clicks", "newcomer opens", "newcomer clicks"]
