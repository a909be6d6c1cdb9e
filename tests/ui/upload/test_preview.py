import re

import pytest

from cmeans.text import words
from cmeans.ui.runtime.upload import File, Upload
from cmeans.ui.upload.preview import _as_read, is_in_doubt


def test_the_preview_numbers_rows_as_the_samples_are_numbered():
    upload = Upload.of("marks", File.of(b"Marks\n\na,b\nTotal,19\n1,2\n\n3,\n5,8\n7,9\n"))
    cells = re.findall(r'<th scope="row">(.*?)</th><td>(.*?)</td>', _as_read(words("en"), upload))
    assert cells == [
        ("<s></s>", "<s>Total</s>"),
        ("1", "1"),
        ("<s>2</s>", "<s>3</s>"),
        ("3", "5"),
        ("4", "7"),
    ]
    assert (upload.selected.rows + 1).tolist() == [1, 3, 4]


@pytest.mark.parametrize(
    ("text", "doubtful"),
    [
        ("id,a,b,Channel\n1,5,2,Web\n2,3,9,Shop\n3,8,4,Web\n", False),
        ("a,b,class\n5,2,1\n3,9,2\n8,4,1\n", False),
        ("a,b\n5,2\n3,\n8,4\n", True),
        ("5,2.5\n3,9.1\n8,4.2\n", True),
        ("Marks\n\na,b\n5,2\n3,9\n8,4\n", True),
        ("who,a,b\nAl,5,2\nBo,3,9\nCy,9,4\nTotal,17,15\n", True),
        ("a,b,Total\n5,2,7\n3,9,12\n8,5,13\n1,1,2\n7,9,16\n", True),
    ],
)
def test_the_preview_opens_only_if_something_was_left_out_or_guessed(text, doubtful):
    assert is_in_doubt(Upload.of("marks", File.of(text.encode()))) == doubtful
