import re

from cmeans.text import words
from cmeans.ui.runtime.upload import File, Upload
from cmeans.ui.upload.preview import _as_read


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
