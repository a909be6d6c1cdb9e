import gc
import weakref
from dataclasses import replace

import pytest

from cmeans import InputError
from cmeans.experiment import Query, from_query
from cmeans.ui.runtime.shelves import HELD_CHARACTERS, SWEEP_SECONDS, Owner, Shelf, Shelves
from cmeans.ui.upload.store import Upload

RAW = b"x,y\n" + b"1.5,2\n3,4\n" * 4_000  # a little over half a megabyte once it is read


class Visitor:
    def __init__(self):
        self.present, self.forgotten = True, False
        self.owner = Owner(lambda: self.present, lambda: setattr(self, "forgotten", True))
        self.shelf = Shelf(self.owner)

    def upload(self, shelves, title, raw=RAW):
        shelves.put(self.shelf, [Upload.of(title, raw), *self.shelf.uploads])
        return self

    @property
    def titles(self):
        return [upload.title for upload in self.shelf.uploads]


@pytest.fixture
def small(monkeypatch):
    """Room for one table."""
    monkeypatch.setenv("CMEANS_UPLOADS_MB", "1")
    return Shelves()


def test_full_shelves_refuse_a_newcomer_but_not_a_replacement(small):
    first, second = Visitor().upload(small, "a"), Visitor()
    with pytest.raises(InputError, match="other visitors"):
        second.upload(small, "b")
    first.upload(small, "c")
    with pytest.raises(InputError, match="needs 2 MB"):
        first.upload(small, "d", RAW + RAW[4:])
    assert (first.titles, second.titles) == (["c"], [])


def test_a_visitor_who_has_left_makes_room(small):
    gone = Visitor().upload(small, "a")
    gone.present = False
    assert Visitor().upload(small, "a").titles == ["a"]
    assert (gone.titles, gone.forgotten) == ([], True)


def test_earlier_tables_stay_while_there_is_room_and_go_before_any_in_use(monkeypatch):
    monkeypatch.setenv("CMEANS_UPLOADS_MB", "2")
    shelves = Shelves()
    away, busy = Visitor().upload(shelves, "away"), Visitor().upload(shelves, "a")
    away.present = False
    assert busy.upload(shelves, "b").titles == ["b", "a"]
    assert busy.upload(shelves, "c").titles == ["c", "b"]
    Visitor().upload(shelves, "new")
    assert (busy.titles, away.titles) == (["c"], ["away"])


def test_a_reloaded_tab_gets_its_shelf_and_a_duplicated_one_a_copy_that_takes_no_room(small):
    first, twin, reloaded = Visitor().upload(small, "a"), Visitor(), Visitor()
    assert small.claim("a guess", twin.owner) is None
    twin.shelf = small.claim(first.shelf.ticket, twin.owner)
    small.put(twin.shelf, [replace(twin.shelf.uploads[0], title="mine")])
    assert (first.titles, twin.titles, first.forgotten) == (["a"], ["mine"], False)
    assert twin.shelf.ticket != first.shelf.ticket
    first.present = False
    assert small.claim(first.shelf.ticket, reloaded.owner) is first.shelf
    assert (first.shelf.owner, first.forgotten) == (reloaded.owner, True)


def test_an_upload_outlasts_nine_minutes_away_and_is_freed_within_ten():
    now = [0]
    shelves = Shelves(lambda: now[0])
    visitor = Visitor().upload(shelves, "a")
    samples = weakref.ref(visitor.shelf.uploads[0].scaled("zscore"))

    def spend(minutes, present):
        visitor.present = present
        for _ in range(60 * minutes // SWEEP_SECONDS):
            now[0] += SWEEP_SECONDS
            shelves.sweep()

    for minutes, present in [(60, True), (5, False), (1, True), (9, False)]:
        spend(minutes, present)
        assert visitor.shelf.uploads[0].scaled("zscore") is samples()
    spend(1, False)
    gc.collect()
    assert (visitor.titles, samples(), visitor.forgotten) == ([], None, True)
    assert shelves.claim(visitor.shelf.ticket, Visitor().owner) is None


def test_long_values_are_bounded_and_the_ones_in_use_stay():
    shelf = Visitor().shelf
    for index in range(30):
        shelf.hold(f"v{index}", "x" * (HELD_CHARACTERS // 10))
        shelf.hold("v0", "x" * (HELD_CHARACTERS // 10))
    assert set(shelf.held) == {"v0", *(f"v{index}" for index in range(21, 30))}


def test_only_clearing_forgets_the_points():
    shelf = Visitor().shelf
    drawn, empty = (from_query(Query({"data": "points", "points": p})) for p in ("1_2~3_4", ""))
    for experiment in (drawn, from_query(Query({"data": "iris"})), empty):
        shelf.note(experiment)
    assert shelf.made == {"points": drawn}
    shelf.note(empty, cleared=True)
    assert not shelf


def test_visitors_who_are_away_keep_only_a_share_of_the_budget(monkeypatch):
    monkeypatch.setenv("CMEANS_UPLOADS_MB", "5")  # a quarter of it holds two tables
    now = [0]
    shelves, visitors = Shelves(lambda: now[0]), []
    for now[0] in (0, 10, 20, 30, 95):
        visitors.append(Visitor().upload(shelves, "a"))
        visitors[-1].present = False
    now[0] = 100
    shelves.sweep()
    assert [bool(visitor.titles) for visitor in visitors] == [False, False, True, True, True]
