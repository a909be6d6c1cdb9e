"""The control that suits a setting's kind."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from typing import Any

import streamlit as st

from cmeans.engine import SETTINGS
from cmeans.experiment import Experiment
from cmeans.experiment.link import setting_param
from cmeans.experiment.params import spell
from cmeans.text import InputError, Words
from cmeans.ui.runtime.widgets import bound, md


def setting_control(
    t: Words, run: Experiment, name: str, key: str, change: Callable[[Any], object]
) -> None:
    setting, row, value = SETTINGS[name], run.row, run.settings[name]
    param, label = setting_param(row.name, name), md(t(f"settings.setting.{name}"))
    highest = min(param.high, setting.high)

    def apply(new: Any) -> None:
        if new is not None:
            setting.check(new)
        change(new)

    def typed(text: str) -> None:
        try:
            new = param.read(unicodedata.normalize("NFKC", text).strip() or "auto")
        except InputError:
            raise
        except ValueError:
            example = "0.01" if setting.kind is float else "5"
            raise InputError("settings.bad_setting", value=text[:20], example=example) from None
        apply(new)

    if setting.kind is bool:
        bound(st.toggle, key, value, apply, label)
    elif setting.kind is str:
        names = {choice: t(f"settings.choice.{name}.{choice}") for choice in setting.choices}
        bound(st.selectbox, key, value, apply, label, names, format_func=names.get)
    elif name in row.sliders:
        slider = row.sliders[name]
        ends = map(setting.kind, (min(slider.low, value), max(slider.high, value)))
        decimals = max(2, len(f"{slider.step:.12f}".rstrip("0").partition(".")[2]))
        shown = f"%.{decimals}f" if setting.kind is float else "%d"
        step = setting.kind(slider.step)
        bound(st.slider, key, value, apply, label, *ends, step=step, format=shown)
    elif param.optional:  # a number field that has a value cannot be emptied
        text = "" if value is None else spell(value)
        bound(st.text_input, key, text, typed, label, placeholder=t(f"settings.unset.{name}"))
    elif setting.kind is float:
        limit = (float(setting.low), float(highest))
        bound(st.number_input, key, value, apply, label, *limit, format="%g")
    else:
        bound(st.number_input, key, value, apply, label, int(setting.low), int(highest))
