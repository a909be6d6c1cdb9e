"""The visitor's settings. The session holds them, and the address bar follows.

The browser sends its address with every click, but that lags by a round trip. So it counts only
when the visitor went there: by a link, by Back or Forward, or by opening the page.
"""

from __future__ import annotations

import hashlib
import math
import secrets
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, cast
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from cmeans.experiment import Experiment, Query, from_query, is_run_param, to_query
from cmeans.experiment.comparison import stale_lengths
from cmeans.experiment.params import Choice, spell
from cmeans.text import LANGUAGES, Message, Words, words
from cmeans.ui.runtime import controls, embedding, session, tab_data
from cmeans.view.specs.player import Abilities

LINK_CHARACTERS = 6_000  # common proxies refuse a request line above 8 kB
HELD = "held-"  # begins the name that stands in the URL for a value that is too long for it
POSITION = ("step", "pick", "view", "zoom", "camera")  # the player puts these in the address
NAMING = ("called", "called_for")  # the clusters' names, and a mark of the clusters that have them
CROSSING_SECONDS = 2  # the longest round trip in which a click and an address may cross
RECENT = 64  # how many addresses, and how many links, are remembered
Settings = frozenset[tuple[str, str]]
Going = tuple[str, dict[str, str], str]  # a link for the browser to follow: page, query and id


@dataclass
class Address:
    """Where this visitor is."""

    page: str = ""
    query: dict[str, str] = field(default_factory=dict)  # as the address bar should show it
    unpublished: bool = False  # whether the address bar has yet to get the query
    published_at: float = -math.inf
    times_published: int = 0
    # Addresses that the browser may still send, since it lags. They are no new destination.
    recent: deque[Settings] = field(default_factory=lambda: deque(maxlen=RECENT))
    # The links on screen that lead to another run, each with what it asks of the player.
    links: dict[tuple[str, Settings], dict[str, Any]] = field(default_factory=dict)
    going: Going | None = None
    by_back: bool = False  # whether the query came by Back or Forward
    request: dict[str, Any] = field(default_factory=dict)  # see `ask_player`
    requests: int = 0
    problems: list[Message] = field(default_factory=list)


def _settings(query: Mapping[str, str]) -> Settings:
    return frozenset(pair for pair in query.items() if pair[0] not in POSITION)


def is_on(page: str) -> bool:
    """Whether the visitor's last run was of that page."""
    return session.own(Address).page == page


def went_back() -> bool:
    """Whether the present settings are those that Back or Forward brought."""
    return session.own(Address).by_back


def arrive(page: str) -> None:
    """Take the browser's address if the visitor went there. Call it before `controls.act`."""
    mine = session.own(Address)
    pairs = parse_qsl(session.context().query_string, keep_blank_values=True)
    sent = {name: text for name, text in pairs if name.lower() not in embedding.PARAMS}
    settings, moved = _settings(sent), page != mine.page
    followed = mine.links.get((page, settings)) if moved else None
    went_back = session.context().is_history_navigation
    # An address that we sent just before the visitor moved may have overwritten their new one.
    # It is not sent again without need, since the browser may give it to the page that it leaves.
    may_have_crossed = not mine.going and monotonic() < mine.published_at + CROSSING_SECONDS
    mine.unpublished |= went_back or (moved and may_have_crossed)
    if moved:
        mine.page, mine.links, mine.going, mine.request = page, {}, None, {}
    is_old = settings in mine.recent and not (moved and settings == _settings(mine.query))
    if went_back or followed is not None or not is_old:
        _set(mine, sent)
        mine.request, mine.by_back = {}, went_back
    mine.unpublished |= settings != _settings(mine.query)
    if followed and not went_back:
        ask_player(**followed)
    _note_recent(mine, settings)


def _set(mine: Address, query: dict[str, str]) -> None:
    mine.query, mine.problems, mine.going, mine.by_back = query, [], None, False
    controls.forget_refusals()


def _note_recent(mine: Address, settings: Settings) -> None:
    if settings in mine.recent:
        mine.recent.remove(settings)
    mine.recent.append(settings)


def publish() -> None:
    """Bring the address bar up to date."""
    mine = session.own(Address)
    _note_recent(mine, _settings(mine.query))
    if mine.unpublished:
        st.query_params.from_dict(mine.query)
        mine.unpublished, mine.published_at = False, monotonic()
        mine.times_published += 1


def times_published() -> int:
    return session.own(Address).times_published


def read() -> dict[str, str]:
    """The settings, with the values that are too long for the address bar."""
    held, gone = tab_data.current().long_values, lost()
    query = session.own(Address).query
    return {name: held.get(text, text) for name, text in query.items() if name not in gone}


def lost() -> list[str]:
    """The settings whose long values this tab does not have."""
    held, query = tab_data.current().long_values, session.own(Address).query
    return [name for name, text in query.items() if text.startswith(HELD) and text not in held]


def language(query: Query | None = None) -> Words:
    browser = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    query = query or Query(session.own(Address).query)
    return words(query.get("lang", Choice(LANGUAGES), browser))


def for_url(query: Mapping[str, str]) -> dict[str, str]:
    """Values too long for a link stay with the tab, and the URL holds their names."""
    shown = dict(query)
    while sum(map(len, shown.values())) > 1000 and len(urlencode(shown)) > LINK_CHARACTERS:
        name = max(shown, key=lambda candidate: len(shown[candidate]))
        if len(shown[name]) < 100:
            break
        token = HELD + hashlib.sha256(shown[name].encode()).hexdigest()[:12]
        tab_data.current().keep_long_value(token, shown[name])
        shown[name] = token
    return shown


def merged(
    query: Mapping[str, str], experiment: Experiment | None, **options: Any
) -> dict[str, str]:
    """A query with another experiment and other options. None removes an option."""
    run, dropped = {}, set(POSITION)
    if experiment is not None:
        run, before = to_query(experiment), from_query(Query(query))
        dropped |= set(filter(is_run_param, query))
        dropped |= {"colors"} if experiment.restarted_with() != before.restarted_with() else set()
        dropped |= set(NAMING) if experiment != before else set()
        dropped |= {"look_k"} if experiment.source != before.source else set()
        dropped |= stale_lengths(before, experiment)
    kept = {name: text for name, text in query.items() if name not in dropped}
    kept |= {name: spell(value) for name, value in options.items()}
    return run | {name: text for name, text in kept.items() if options.get(name, "") is not None}


def experiment() -> Experiment:
    return from_query(Query(read()))


def change(edit: Callable[[Experiment], Experiment] | None = None, **options: Any) -> None:
    """For controls: edit the experiment, and set or remove options of the page."""
    mine = session.own(Address)
    edited = edit(experiment()) if edit else None
    _set(mine, for_url(merged(read(), edited, **options)))
    mine.unpublished = True
    if edited is not None:
        mine.request = {}
        tab_data.current().remember_run(edited, cleared=True)


def amend(**options: Any) -> None:
    """Set or remove options that do not change the run, and leave the player where it is."""
    mine = session.own(Address)
    position = {name: text for name, text in mine.query.items() if name in POSITION}
    mine.query = for_url(merged(read(), None, **options)) | position
    mine.unpublished, mine.by_back = True, False


def report(found: list[Message]) -> list[Message]:
    """Note problems, and take their values out of the URL. Returns all since the last change."""
    mine = session.own(Address)
    mine.problems += [problem for problem in found if problem not in mine.problems]
    if bad := {problem.values.get("name") for problem in found} & mine.query.keys():
        mine.query = {name: text for name, text in mine.query.items() if name not in bad}
        mine.unpublished = True
        publish()
    return mine.problems


def offer(page: str, query: dict[str, str], **request: Any) -> None:
    """Note a link on screen that leads to settings of its own."""
    links = session.own(Address).links
    links.setdefault((page, _settings(query)), {}).update(request)
    if len(links) > RECENT:
        del links[next(iter(links))]


def visit(page: str, run: Experiment, *, autoplay: bool = False, **options: Any) -> None:
    """For controls: go to another page, with this experiment. Back returns to the present one."""
    query = for_url(merged(read(), run, **options))
    offer(page, query, autoplay=autoplay)
    session.own(Address).going = (page, query, secrets.token_hex(4))


def going() -> Going | None:
    return session.own(Address).going


def ask_player(**request: Any) -> None:
    """Have Watch's player take a ``mode``, or ``autoplay``. Its serial number makes it act once."""
    mine = session.own(Address)
    mine.requests += 1
    mine.request = {**request, "request": mine.requests}


def player_request() -> Abilities:
    return cast(Abilities, session.own(Address).request)
