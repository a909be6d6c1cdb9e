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
