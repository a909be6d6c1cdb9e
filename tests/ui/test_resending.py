import tomllib
from pathlib import Path

from cmeans.ui.resending import RUNS_TRUSTED, Sent


def test_the_server_counts_only_on_messages_that_the_browser_is_far_from_dropping():
    sent, browser = Sent(), {"old", "steady"}
    first = sent.begin_run(())
    assert ["old" in first, "steady" in first, "lost" in first] == [False] * 3
    for _ in range(RUNS_TRUSTED):
        kept = sent.begin_run(browser)
        assert ["steady" in kept, "lost" in kept] == [True, False]
    assert "old" not in sent.begin_run(browser)
    assert "old" in sent.begin_run(browser)  # it has just been sent whole
    config = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text())
    assert config["global"]["maxCachedMessageAge"] >= 3 * RUNS_TRUSTED
