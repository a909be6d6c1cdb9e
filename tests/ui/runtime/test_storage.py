import gc
import weakref
from dataclasses import replace

from cmeans.experiment import Query, from_query
from cmeans.ui.runtime import storage as storing
from cmeans.ui.runtime.storage import MOST_CHARACTERS, SWEEP_SECONDS, Owner, Storage, TabData
from cmeans.ui.runtime.upload import File, Upload

RAW = b"x,y\n" + b"1.5,2\n3,4\n" * 4_000


class Visitor:
    def __init__(self):
        self.present, self.forgotten = True, False
        self.owner = Owner(lambda: self.present, lambda: setattr(self, "forgotten", True))
        self.data = TabData(self.owner)

    def upload(self, storage, title, raw=RAW):
        storage.put(self.data, [Upload.of(title, File.of(raw)), *self.data.uploads])
        return self

    @property
    def titles(self):
        return [upload.title for upload in self.data.uploads]


def test_those_who_left_longest_ago_lose_their_tables_first_and_the_present_never():
    now = [0]
    storage, visitors = Storage(lambda: now[0]), []
    for now[0] in range(3):
        visitors.append(Visitor().upload(storage, "a"))
    present, early, late = visitors
    early.present = late.present = False
    assert storage.evictable() == 2 * present.data.uploads[0].nbytes
    assert storage.evict_absent(1)
    assert [(one.titles, one.forgotten) for one in (early, late)] == [([], True), (["a"], False)]
    assert storage.evict_absent(10**9)
    assert not storage.evict_absent(10**9)
    assert (late.titles, present.titles) == ([], ["a"])


def test_earlier_tables_go_the_earliest_first_and_never_the_one_in_use():
    storage = Storage()
    busy = Visitor().upload(storage, "a").upload(storage, "b").upload(storage, "c")
    assert storage.evict_earlier(1)
    assert busy.titles == ["c", "b"]
    assert storage.evict_earlier(10**9)
    assert not storage.evict_earlier(10**9)
    assert (busy.titles, busy.forgotten) == (["c"], False)


def test_a_reloaded_tab_gets_its_data_and_a_duplicated_one_a_copy_that_takes_no_room():
    small = Storage()
    first, twin, reloaded = Visitor().upload(small, "a"), Visitor(), Visitor()
    assert small.claim("a guess", twin.owner) is None
    twin.data = small.claim(first.data.ticket, twin.owner)
    small.put(twin.data, [replace(twin.data.uploads[0], title="mine")])
    assert (first.titles, twin.titles, first.forgotten) == (["a"], ["mine"], False)
    assert storing._weight([*first.data.uploads, *twin.data.uploads]) == twin.data.uploads[0].nbytes
    assert twin.data.ticket != first.data.ticket
    first.present = False
    assert small.claim(first.data.ticket, reloaded.owner) is first.data
    assert (first.data.owner, first.forgotten) == (reloaded.owner, True)


def test_an_upload_outlasts_nine_minutes_away_and_is_freed_within_ten():
    now = [0]
    storage = Storage(lambda: now[0])
    visitor = Visitor().upload(storage, "a")
    samples = weakref.ref(visitor.data.uploads[0].scaled("zscore"))

    def spend(minutes, present):
        visitor.present = present
        for _ in range(60 * minutes // SWEEP_SECONDS):
            now[0] += SWEEP_SECONDS
            storage.sweep()

    for minutes, present in [(60, True), (5, False), (1, True), (9, False)]:
        spend(minutes, present)
        assert visitor.data.uploads[0].scaled("zscore") is samples()
    spend(1, False)
    gc.collect()
    assert (visitor.titles, samples(), visitor.forgotten) == ([], None, True)
    assert storage.claim(visitor.data.ticket, Visitor().owner) is None


def test_long_values_are_bounded_and_the_ones_in_use_stay():
    data = Visitor().data
    for index in range(30):
        data.keep_long_value(f"v{index}", "x" * (MOST_CHARACTERS // 10))
        data.keep_long_value("v0", "x" * (MOST_CHARACTERS // 10))
    assert set(data.long_values) == {"v0", *(f"v{index}" for index in range(21, 30))}


def test_only_clearing_forgets_the_points():
    data = Visitor().data
    drawn, empty = (from_query(Query({"data": "points", "points": p})) for p in ("1_2~3_4", ""))
    for experiment in (drawn, from_query(Query({"data": "iris"})), empty):
        data.remember_run(experiment)
    assert data.own_runs == {"points": drawn}
    data.remember_run(empty, cleared=True)
    assert not data


def test_visitors_who_are_away_keep_only_so_many_bytes(monkeypatch):
    monkeypatch.setattr(storing, "AWAY_BYTES", 2.5 * Upload.of("a", File.of(RAW)).nbytes)
    now = [0]
    storage, visitors = Storage(lambda: now[0]), []
    for now[0] in (0, 10, 20, 30, 95):
        visitors.append(Visitor().upload(storage, "a"))
        visitors[-1].present = False
    now[0] = 100
    storage.sweep()
    assert [bool(visitor.titles) for visitor in visitors] == [False, False, True, True, True]
