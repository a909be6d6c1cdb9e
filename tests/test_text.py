import importlib
import pickle
from string import Formatter

import pytest

from cmeans.text import InputError, apart, catalog, number, words


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def test_catalogs_have_the_same_keys_and_placeholders():
    english, chinese = catalog("en"), catalog("zh")
    assert english.keys() == chinese.keys()
    assert [
        key for key in english if placeholders(english[key]) != placeholders(chinese[key])
    ] == []


@pytest.mark.parametrize(
    ("value", "text"),
    [(149.3333, "149.3"), (112.0, "112"), (-0.5, "−0.5"), (12881.05, "12,881"), (1200.0, "1200"),
     (8.9176e12, "8.918e+12"), (0.0, "0"), (1700000001.0, "1,700,000,001")],
)  # fmt: skip
def test_numbers_read_well(value, text):
    assert number(value) == text


def test_close_numbers_get_the_digits_that_tell_them_apart():
    assert apart(142.7540625, 142.75352) == ("142.7541", "142.7535")


def test_a_refusal_keeps_its_key_through_pickling():
    error = pickle.loads(pickle.dumps(InputError("common.comma")))
    assert isinstance(error, ValueError)
    assert words("zh").show(error.message) == "、"


def test_an_algorithm_s_own_sentence_replaces_the_general_one_and_its_singular():
    t, key = words("en"), "captions.stop.converged"
    assert t(key, count=1).endswith("after 1 iteration.")
    assert t.about("batch")(key, count=1) == t(key, count=1)
    assert t.about("transfer")(key, count=1).endswith("after 1 sweep.")
    assert t.about("swap")(key, count=1).startswith("No further swap")


def test_an_algorithm_cannot_change_the_words_of_the_others(tmp_path, monkeypatch):
    (tmp_path / "xx/algorithms").mkdir(parents=True)
    (tmp_path / "xx/captions.toml").write_text('phase.assign = "assign"')
    (tmp_path / "xx/algorithms/draft.toml").write_text('captions.phase.assign = "E-step"')
    monkeypatch.setattr(importlib.import_module("cmeans.text.catalog"), "FOLDER", tmp_path)
    with pytest.raises(ValueError, match=r"draft\.toml defines captions\.phase\.assign"):
        catalog("xx")
