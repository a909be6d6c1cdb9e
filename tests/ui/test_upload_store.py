import gc
import weakref

import pytest

from cmeans import InputError
from cmeans.ui.upload_store import SWEEP_SECONDS, Owner, Store, Upload

RAW = b"x,y\n" + b"1.5,2\n3,4\n" * 4_000  # a little over half a megabyte once it is read


class Visitor:
    def __init__(self):
        self.present, self.forgotten = True, False
        self.owner = Owner(lambda: self.present, lambda: setattr(self, "forgotten", True))


def test_a_full_store_refuses_a_newcomer_but_not_a_replacement(monkeypatch):
    monkeypatch.setenv("CMEANS_UPLOADS_MB", "1")
    store, first, second = Store(), Visitor().owner, Visitor().owner
    store.put(first, Upload.of("a", RAW))
    with pytest.raises(InputError, match="other visitors"):
        store.put(second, Upload.of("b", RAW))
    store.put(first, Upload.of("c", RAW))
    with pytest.raises(InputError, match="needs 2 MB"):
        store.put(first, Upload.of("d", RAW + RAW[4:]))
    assert (store.get(first).title, store.get(second)) == ("c", None)


def test_an_upload_outlasts_five_minutes_away_and_is_freed_within_ten():
    now, visitor = [0], Visitor()
    store = Store(lambda: now[0])
    store.put(visitor.owner, Upload.of("a", RAW))
    samples = weakref.ref(store.get(visitor.owner).scaled("zscore"))

    def spend(minutes, present):
        visitor.present = present
        for _ in range(60 * minutes // SWEEP_SECONDS):
            now[0] += SWEEP_SECONDS
            store.sweep()

    for minutes, present in [(60, True), (5, False), (1, True), (9, False)]:
        spend(minutes, present)
        assert store.get(visitor.owner).scaled("zscore") is samples()
    spend(1, False)
    gc.collect()
    assert (store.get(visitor.owner), samples(), visitor.forgotten) == (None, None, True)


def test_an_upload_goes_with_its_session():
    store, visitor = Store(), Visitor()
    store.put(visitor.owner, Upload.of("a", RAW))
    upload = weakref.ref(store.get(visitor.owner))
    assert upload() is not None
    del visitor
    gc.collect()
    assert upload() is None
