"""What a stopped run or a search under way left in the cache is not shown in place of another."""

from functools import partial
from types import SimpleNamespace

import pytest

from cmeans import fit
from cmeans.data.examples import Source
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.ui.player import playing, verdict
from cmeans.ui.runtime import jobs
from cmeans.ui.starts import outcomes
from cmeans.view.player.curve import Ghost
from cmeans.view.player.spec import ShownRun
from cmeans.view.projection import project

DATASET, EXPERIMENT = Source("iris").load(), from_query(Query({"data": "iris"}))
PAGE = SimpleNamespace(
    name="watch", t=words("en"), query=Query({}), option=lambda name, param, default: default
)


class Asked(Exception):
    pass


@pytest.fixture
def key_of(monkeypatch):
    """Runs a part of a page as far as its first look into the cache, and gives the key."""

    def stop_at(key, *_):
        raise Asked(key)

    def run(function, *args, **named):
        with pytest.raises(Asked) as asked:
            function(*args, **named)
        return asked.value.args[0]

    monkeypatch.setattr(jobs, "ask", lambda name, question, *_, **__: stop_at(question))
    monkeypatch.setattr(verdict.line, "tell_in", bool)
    monkeypatch.setattr(outcomes, "cached", stop_at)
    return run


def histories():
    """All are different runs, though each shares its length or its stop reason with another."""
    early, late = ({"max_iter": count} for count in (1, 2))
    found = [fit(DATASET.X, 3, **settings) for settings in (early, late, {"time_limit": 0})]
    assert [(len(one), one.stop_reason) for one in found] == [
        (3, "max_iter"),
        (5, "max_iter"),
        (3, "time"),
    ]
    return found


def test_the_frames_follow_the_history_and_the_earlier_runs(key_of):
    def key(runs, **more):
        picture = playing.Picture(DATASET, project(DATASET, ()), runs, PAGE.t, {}, **more)
        return key_of(playing.play, PAGE, picture)

    assert len({key([ShownRun(EXPERIMENT, one)]) for one in histories() + histories()}) == 3
    assert len({key([], ghosts=[Ghost.of(EXPERIMENT, one)]) for one in histories()[:2]}) == 2


def test_the_verdict_follows_the_history(key_of):
    run = partial(SimpleNamespace, dataset=DATASET, experiment=EXPERIMENT)
    shown = [run(history=one) for one in histories() + histories()]
    assert len({key_of(verdict.verdict, one, PAGE.t) for one in shown}) == 3


def test_the_gallery_follows_the_search(key_of):
    def key(count=10, target=1.0, source=0, partition=7, value=1.5):
        card = SimpleNamespace(source=source, partition=partition, value=value)
        found = SimpleNamespace(ends=range(count))
        shown = SimpleNamespace(outcomes=[card], found=found, target=target)
        findings = SimpleNamespace(page=PAGE, dataset=DATASET, shown=shown)
        return key_of(outcomes._cards, findings, "the same question", None)

    changes = {"count": 20, "target": 0.9, "source": "best", "partition": 8, "value": 1.4}
    assert len({key(), key(), *(key(**{name: new}) for name, new in changes.items())}) == 6
