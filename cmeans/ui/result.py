"""The Result fold under Watch's player: what each cluster means, and the tables to take away."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from cmeans.analysis.profiles import MOST_SAMPLED, Profile, profile
from cmeans.text import Words
from cmeans.ui.capacity.cache import cached
from cmeans.ui.export.downloads import result_buttons
from cmeans.ui.player.naming import rename
from cmeans.ui.player.shown import Shown
from cmeans.ui.runs import memory_of
from cmeans.ui.runtime import jobs
from cmeans.ui.runtime.mount import mount
from cmeans.ui.runtime.widgets import bound, button, fold, md
from cmeans.ui.shell import Page
from cmeans.view.markup import tag
from cmeans.view.names import LONGEST_NAME, cluster_name, given_name
from cmeans.view.palette import css_color
from cmeans.view.result.cards import ClusterCard, arrangement
from cmeans.view.result.chart import least_width, profiles_chart
from cmeans.view.result.pieces import Pieces, pieces, styles
from cmeans.view.specs.player import VerdictSpec
from cmeans.view.verdict import is_warning

FIRST_CARDS = 12  # the others are folded away
_PASSES = 10  # over the data, for a profile


def result(
    page: Page, shown: Shown, verdict: VerdictSpec | None, cure: Callable[[], None] | None
) -> None:
    t, dataset, history = page.t, shown.dataset, shown.history
    with st.container(key="cm-result-doubt"):
        if verdict is not None and is_warning(verdict):
            # Clusters get their meanings and names here, perhaps before the run was ever played.
            st.warning(md(verdict["text"]))
            if cure is not None:
                button(md(verdict["cure"]), "result-cure", cure)
    run = (dataset.token, shown.experiment, len(history), history.stop_reason)
    job = jobs.ask(
        "profile",
        ("profile", *run),
        lambda work: profile(dataset, history.labels, history.centers, work.pause_or_stop),
        _PASSES * dataset.X.size + min(dataset.n, MOST_SAMPLED) ** 2,
        needs=memory_of(dataset),
    )
    with st.container(key="cm-result-job"):
        jobs.show(job, t)
    with st.container(key="cm-result"):
        if (found := job.value) is not None:
            key = ("result", *run, np.isnan(found.silhouette), t.lang, shown.names)
            make = partial(pieces, dataset, history, t, shown.names, found)
            _describe(t, shown, found, cached(key, make, memory_of(dataset)))
    result_buttons(page, shown)


def _describe(t: Words, shown: Shown, found: Profile, made: Pieces) -> None:
    colors = (f".st-key-cm-cluster-{one.id}{{--cm-own:{css_color(one.id)}}}" for one in made.cards)
    width = f".st-key-profiles .cmeans-chart{{min-width:{least_width(found)}px}}"
    st.html(f"<style>{styles()}{''.join(colors)}{width}</style>")
    st.html(tag("div", made.figures, made.ending, made.savings, class_="cm-result"))
    if made.cards:
        _cards(t, shown, made.cards[:FIRST_CARDS], arrangement(len(made.cards)))
        rest = made.cards[FIRST_CARDS:]
        if rest and (box := fold(t("result.other_clusters", count=len(rest)), "other-clusters")):
            with box:
                _cards(t, shown, rest, "rest")
        naming = tag("p", t("result.naming", limit=LONGEST_NAME), class_="cm-clusters-key")
        st.html(tag("div", made.key, naming))
    has_chart = np.count_nonzero(found.sizes) > 1 and not shown.dataset.is_pictured
    if has_chart and (box := fold(t("result.chart.title"), "profiles")):
        with box:
            _chart(t, shown, found)
            if made.mixes:
                st.html(tag("div", made.mixes, class_="cm-tables"))
    tables = tag("div", made.centers, made.confusion, made.covariances, class_="cm-tables")
    more = tag("summary", t("result.more_scores")), made.more_scores
    folded = [tag("details", *more, class_="cm-more-scores")] if made.more_scores else []
    st.html(tag("div", tables, *folded, class_="cm-result"))


def _chart(t: Words, shown: Shown, found: Profile) -> None:
    with st.container(key="cm-profiles", gap="xsmall"):
        # The key takes the focus, so that the arrow keys can scroll a wide chart.
        st.html(tag("p", t("result.chart.key"), class_="cm-clusters-key", tabindex="0"))
        ids = shown.history[-1].ids
        mount(profiles_chart(shown.dataset, found, ids, shown.names, t), "profiles")


def _cards(t: Words, shown: Shown, cards: Sequence[ClusterCard], name: str) -> None:
    with st.container(key=f"cm-clusters-{name}"):
        for card in cards:
            with st.container(key=f"cm-cluster-{card.id}"):
                st.html(tag("h3", cluster_name((), card.id, t)))
                bound(
                    st.text_input,
                    # Each run has fields of its own, so a name that is half typed stays behind.
                    f"cluster-name-{shown.id}-{card.id}",
                    given_name(shown.names, card.id),
                    partial(rename, shown, card.id),
                    t("result.name_of", number=card.id + 1),
                    placeholder=t("result.give_name"),
                    label_visibility="collapsed",
                    autocomplete="off",
                )
                st.html(card.body)
