"""The ways of hosting, run for real on loopback."""

import http.client
import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager
from urllib.parse import urljoin, urlsplit

import psutil
import pytest
from playwright.sync_api import expect

import cmeans
from tests.browser.driver import ROOT, free_port, serve
from tests.browser.webdriver import eventually


@contextmanager
def nginx(folder, ports):
    """The shipped configuration, with only its ports replaced."""
    site, port = (ROOT / "deploy/nginx.conf").read_text("utf-8"), free_port()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = site.replace(":8501;", f":{ports[0]};").replace(":8502;", f":{ports[1]};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    log = f"log_format to '$upstream_addr $request_uri'; access_log {folder}/access.log to;"
    (folder / "nginx.conf").write_text(
        f"daemon off; pid {folder}/pid; events {{}} http {{ {paths} {log}\n{site} }}", "utf-8"
    )
    process = subprocess.Popen(["nginx", "-e", folder / "error.log", "-c", folder / "nginx.conf"])
    try:
        yield f"http://127.0.0.1:{port}/lab"
    finally:
        process.terminate()
        process.wait()


def serving(replicas):
    """The replicas that hold a connection open."""

    def connected(server):
        links = psutil.Process(server.process.pid).net_connections()
        return any(link.status == psutil.CONN_ESTABLISHED for link in links)

    return [server for server in replicas if connected(server)]


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_two_replicas_behind_nginx(visitor, tmp_path):
    with ExitStack() as stack:
        ports = [free_port(), free_port()]
        url = stack.enter_context(nginx(tmp_path, ports))
        replicas = [stack.enter_context(serve(port=port, prefix="lab")) for port in ports]
        tab = visitor(url).open("/?data=upload&k=2", player=False)
        rows = "".join(f"{i % 2 * 10 + i % 3},{i % 5}\n" for i in range(4000))
        file = {"name": "a.csv", "mimeType": "text/csv", "buffer": f"u,v\n{rows}".encode()}
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.wait_for_step(0)
        tab.to_end()
        assert sorted(map(len, tab.drawn().values())) == [2000, 2000]
        tab.unfold("Result")
        with tab.page.expect_download() as started:
            tab.page.get_by_role("button", name="Table with clusters").click()
        assert len(started.value.path().read_text("utf-8").splitlines()) == 4001
        log = (tmp_path / "access.log").read_text
        assert len({line.split()[0] for line in log().splitlines()}) == 1  # sticky

        for _ in range(24):  # new visitors from the same address
            tab.page.evaluate("url => fetch(url, {credentials: 'omit'})", f"{url}/_stcore/health")
        assert len({line.split()[0] for line in log().splitlines()}) == 2

        tab.open("/?data=iris&seed=5&algorithm=transfer")
        tab.press("End", tab.steps - 1)
        [used] = serving(replicas)
        [other] = [server for server in replicas if server is not used]
        frames = []
        tab.page.on(
            "websocket", lambda new: new.on("framereceived", lambda got: frames.append(got))
        )
        used.process.kill()
        for _ in range(600):  # until the other replica has drawn the page, with no click
            if any(b"companion" in frame for frame in frames):
                break
            tab.page.wait_for_timeout(100)
        tab.settle()
        assert serving([other]) == [other]
        button = tab.page.get_by_role("button", name="New start")
        X = cmeans.example("iris")
        assert tab.jc == cmeans.fit(X, 3, "transfer", seed=5).jc
        with tab.new_run():
            button.click()
        assert tab.steps == len(cmeans.fit(X, 3, "transfer", seed=6))


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
@pytest.mark.parametrize("public", ["https://lab.example", "http://lab.example:8000"])
def test_watch_s_link_keeps_the_scheme_and_the_port_in_front_of_nginx(tmp_path, public):
    with nginx(tmp_path, [free_port(), free_port()]) as url:
        link = http.client.HTTPConnection(urlsplit(url).netloc)
        eventually(link.connect, ConnectionError)
        link.request("GET", "/lab?k=4&step=2", headers={"Host": urlsplit(public).netloc})
        location = link.getresponse().headers["Location"]
        link.close()
    assert urljoin(f"{public}/lab", location) == f"{public}/lab/?k=4&step=2"


# Like Community Cloud's page: it passes its query to the app, and shows the one that the app sends.
HOST = """<!doctype html>
<iframe allow="clipboard-write 'none'" style="width: 98vw; height: 96vh"></iframe>
<script>
document.querySelector("iframe").src = "./" + location.search;
addEventListener("message", ({ data }) => {
    if (data.stCommVersion === 1 && data.type === "SET_QUERY_PARAM")
        history.replaceState(null, "", location.pathname + data.queryParams);
});
</script>"""


def test_inside_a_frame_the_host_s_address_follows_the_player(visitor, server):
    tab = visitor(server.url)  # not a shared tab, since its player is replaced
    tab.page.route("**/host?*", lambda route: route.fulfill(body=HOST, content_type="text/html"))
    tab.page.goto(f"{tab.url}/host?data=iris&seed=5")
    app = tab.page.frame_locator("iframe")
    tab.player = app.locator(".cmeans-player")
    tab.action("lines").click()
    tab.press("ArrowRight", 1)
    tab.press("ArrowRight", 2)
    tab.page.wait_for_function("location.search.includes('step=2')")
    tab.page.reload()
    tab.wait_for_step(2)
    assert tab.jc == cmeans.fit(cmeans.example("iris"), 3, seed=5)[2].jc
    expect(tab.action("lines")).to_have_attribute("aria-pressed", "true")
    tab.action("first").click()
    tab.page.wait_for_function("!location.search.includes('step')")

    app.locator("summary").filter(has_text="Share and export").click()
    app.get_by_role("button", name="Copy link").click()
    expect(app.get_by_role("button", name="Copied")).to_be_visible()


def test_a_local_start_listens_on_loopback_only_and_sends_no_statistics(server):
    links = psutil.Process(server.process.pid).net_connections()
    listening = {(link.laddr.ip, link.laddr.port) for link in links if link.status == "LISTEN"}
    assert listening == {("127.0.0.1", urlsplit(server.url).port)}
    config = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))
    assert config["browser"]["gatherUsageStats"] is False


def test_the_installed_command_serves_the_same_app_and_writes_nothing_beside_it(visitor, tmp_path):
    target, home = tmp_path / "installed", tmp_path / "elsewhere"
    home.mkdir()
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", target]
    subprocess.run([*install, ROOT], check=True)
    files = {path: path.stat().st_mtime for path in target.rglob("*")}
    assert (target / "cmeans/site/.streamlit/config.toml").exists()
    environment = {"PYTHONPATH": str(target), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    command = [target / "bin" / ("cmeans.exe" if os.name == "nt" else "cmeans")]
    with serve(command=command, cwd=home, env=environment) as server:
        tab = visitor(server.url).open("/compare?data=twenty-points")
        tab.to_end()
        assert tab.jc == pytest.approx(37.7083333333)
        expect(tab.page.get_by_test_id("stSidebarNav")).to_have_count(
            0
        )  # the shipped configuration
        assert "URL: http://127.0.0.1" in server.log()
    assert {path: path.stat().st_mtime for path in target.rglob("*")} == files
