import re
from collections import Counter

from cmeans.view import bundle


def test_the_joined_script_declares_each_name_once():
    script = bundle.own_script()
    declared = re.findall(
        r"^(?:async )?(?:const|let|class|function\*?) (\w+)", script, re.MULTILINE
    )
    assert [name for name, count in Counter(declared).items() if count > 1] == []
    assert not re.search(r"^(import|export) ", script, re.MULTILINE)


def test_comments_stay_behind_and_no_string_could_lose_a_line_with_them():
    lines = bundle.own_script().splitlines()
    assert [line for line in lines if line.lstrip().startswith(("//", "/*", "* ", "*/"))] == []
    assert [line for line in lines if line.count("`") % 2] == []
