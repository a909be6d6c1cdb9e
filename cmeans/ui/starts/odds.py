"""The Starts page's odds: where the restarts end, and how many it takes to succeed."""

from __future__ import annotations

import streamlit as st

from cmeans.analysis.starts.success import Rate
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import md
from cmeans.ui.starts.findings import Findings
from cmeans.view.starts.odds import chance, distribution
from cmeans.view.starts.outcomes import share_text


def odds_charts(findings: Findings) -> None:
    t, shown, symbol = findings.page.t, findings.shown, findings.symbol
    rate = Rate.of(shown.target.met(shown.found.ends, findings.success))
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**{md(t('starts.odds.distribution'))}**")
        mount(distribution(shown, symbol, t), "distribution")
        st.caption(md(t("starts.odds.colors")))
    with right:
        st.markdown(f"**{md(t('starts.odds.curve'))}**")
        mount(chance(rate, t), "chance")
        st.caption(md(t("starts.odds.formula", share=share_text(rate.share))))
