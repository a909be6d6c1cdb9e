"""A setting's upper bound holds in a program and in a link, and a slider takes its own step."""

from dataclasses import replace

import pytest

from cmeans import InputError
from cmeans.engine import ALGORITHMS, SETTINGS, Setting
from cmeans.engine.settings import Slider
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.ui.sidebar import setting_control


@pytest.mark.parametrize(("kind", "high", "above"), [(float, 0.5, 0.501), (int, 9, 10)])
def test_a_value_above_the_greatest_is_refused(kind, high, above):
    setting = Setting("share", kind, high=high)
    assert setting.check(high) == high
    with pytest.raises(InputError, match=f"share cannot be {above}; give at most {high}"):
        setting.check(above)


def test_a_link_may_pass_the_slider_s_end_but_not_the_setting_s(monkeypatch):
    link = {"algorithm": "fuzzy", "m": "40.25"}
    assert from_query(Query(link)).settings["m"] == 40.25
    monkeypatch.setitem(SETTINGS, "m", replace(SETTINGS["m"], high=10))
    query = Query(link)
    assert from_query(query).settings["m"] == 2
    assert len(query.problems) == 1


@pytest.mark.parametrize(
    ("name", "slider", "value", "ends", "shown"),
    [
        ("m", ALGORITHMS["fuzzy"].sliders["m"], 7.25, (1.1, 7.25), "%.2f"),
        ("m", Slider(1.005, 2, step=0.005), 1.5, (1.005, 2.0), "%.3f"),
        ("max_iter", Slider(10, 500, step=10), 300, (10, 500), "%d"),
    ],
)
def test_a_slider_has_its_step_and_room_for_the_value(
    name, slider, value, ends, shown, monkeypatch
):
    drawn = []
    monkeypatch.setitem(ALGORITHMS, "fuzzy", replace(ALGORITHMS["fuzzy"], sliders={name: slider}))
    monkeypatch.setattr(
        setting_control, "bound", lambda *args, **named: drawn.append((args[5:], named))
    )
    run = from_query(Query({})).using("fuzzy", **{name: value})
    setting_control.setting_control(words("en"), run, name, "key", print)
    # By repr, because Streamlit refuses a slider that mixes int and float.
    assert repr(drawn) == repr([(ends, {"step": slider.step, "format": shown})])
