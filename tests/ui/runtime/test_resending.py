from cmeans.ui.runtime.resending import Sent


def test_the_server_counts_only_on_messages_that_the_run_before_kept_alive():
    sent, browser = Sent(), {"old", "steady"}
    first = sent.begin_run(browser)
    assert ["old" in first, "steady" in first, "lost" in first] == [False] * 3
    second = sent.begin_run(browser)
    assert ["steady" in second, "lost" in second] == [True, False]
    assert "old" not in sent.begin_run(browser)
    assert "old" in sent.begin_run(browser)  # it has just been sent whole
