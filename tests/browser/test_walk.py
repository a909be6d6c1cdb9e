import pytest

from tests.browser.driver import LAPTOP, MOTION, PHONE
from tests.browser.screen import Screen
from tests.browser.walk import walk


@pytest.mark.parametrize(("device", "seed", "lag_ms"), [(LAPTOP, 1, 80), (PHONE, 2, 0)])
def test_a_short_random_walk_finds_nothing_false(visitor, device, seed, lag_ms):
    walker = walk(visitor(lag_ms=lag_ms, **device, **MOTION), seed, 30)
    assert walker.checks > 15


def test_the_walks_check_notices_each_kind_of_lie(tab):
    tab.open("/?data=iris&k=5&step=3").rest()
    Screen(tab).check()
    lies = {
        "k": lambda seen: seen["controls"].update(k="1"),
        "data": lambda seen: seen["controls"].update(data="blobs"),
        "its name": lambda seen: seen["controls"].update({"data-name": "Wine"}),
        "algorithm": lambda seen: seen["controls"].update(algorithm="transfer"),
        "start": lambda seen: seen["controls"].update(start="first"),
        "picture": lambda seen: seen["player"].update(run="another"),
        "J_c": lambda seen: seen["player"].update(jc="78.85"),
        "step": lambda seen: seen["player"].update(step="2"),
        "samples": lambda seen: seen.update(drawn=149),
        "error": lambda seen: seen["errors"].append("k is too large"),
    }
    for lie in lies.values():
        screen = Screen(tab)
        lie(screen.seen)
        with pytest.raises(AssertionError):
            screen.check()
