import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.testing.v1.util import patch_config_options

from cmeans import cli
from cmeans.ui.export import share
from cmeans.ui.serving import welcome


def test_a_plain_start_passes_flags_through_and_names_no_address():
    flags, public = cli.plan(["--server.port", "9000", "--theme.base=dark"], {})
    assert {"--server.port=9000", "--theme.base=dark"} <= set(flags)
    assert not any("address" in flag.lower() for flag in flags)
    assert public is None


@pytest.mark.parametrize(
    ("arguments", "environment", "public"),
    [
        ([], {}, "http://10.0.0.7:8501/"),
        (["--server.port=9000", "--server.baseUrlPath=/lab/"], {}, "http://10.0.0.7:9000/lab"),
        ([], {"STREAMLIT_SERVER_PORT": "81"}, "http://10.0.0.7:81/"),
        (["--public-url", "https://lab.example"], {}, "https://lab.example"),
    ],
)
def test_classroom_serves_the_network_and_links_to_it(monkeypatch, arguments, environment, public):
    monkeypatch.setattr(cli, "network_address", lambda: "10.0.0.7")
    flags, url = cli.plan(["--classroom", *arguments], environment)
    assert {"--server.address=0.0.0.0", "--browser.serverAddress=10.0.0.7"} <= set(flags)
    assert url == public
    monkeypatch.setenv("CMEANS_PUBLIC_URL", url)
    assert share.page_url("starts") == f"{public.rstrip('/')}/starts"
    assert not share.is_local(url)


@pytest.fixture
def no_route(monkeypatch):
    def unreachable():
        raise OSError

    monkeypatch.setattr(cli, "network_address", unreachable)


@pytest.mark.parametrize(
    ("arguments", "environment"),
    [
        (["--public-url", "http://10.42.0.1:8501"], {}),
        ([], {"CMEANS_PUBLIC_URL": "http://10.42.0.1:8501"}),
    ],
)
def test_classroom_with_a_public_url_needs_no_default_route(no_route, arguments, environment):
    flags, url = cli.plan(["--classroom", *arguments], environment)
    assert {"--server.address=0.0.0.0", "--browser.serverAddress=10.42.0.1"} <= set(flags)
    assert url == "http://10.42.0.1:8501"


@pytest.mark.parametrize(
    ("settings", "opened"),
    [
        ({"server.headless": True}, []),
        ({"server.baseUrlPath": "lab"}, ["http://127.0.0.1:9000/lab"]),
        ({"server.address": "0.0.0.0"}, ["http://localhost:9000"]),
    ],
)
def test_the_hosts_browser_opens_unless_the_server_is_headless(monkeypatch, settings, opened):
    async def start():
        async with welcome.open_browser(None):
            pass

    urls = []
    monkeypatch.setattr(welcome.cli_util, "open_browser", urls.append)
    usual = {"server.headless": False, "server.address": "127.0.0.1", "server.port": 9000}
    # In a thread, because a browser test may hold this one's event loop.
    with patch_config_options(usual | settings), ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, start()).result()
    assert urls == opened


def test_classroom_with_no_network_says_so(no_route, capsys):
    with pytest.raises(SystemExit):
        cli.plan(["--classroom"], {})
    assert "on no network" in capsys.readouterr().err


@pytest.mark.parametrize(
    "host", ["localhost:8501", "127.0.0.1", "[::1]:80", "0.0.0.0", "a.localhost"]
)
def test_addresses_that_are_no_use_to_a_class(host):
    assert share.is_local(f"http://{host}/?k=3")
