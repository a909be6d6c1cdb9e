import re
from pathlib import Path

from cmeans.view import bundle, plotly_script

WHOLE = plotly_script.whole()


def kinds(script):
    return set(re.findall(r'moduleType:"trace",name:"(\w+)"', script))


def test_every_kind_of_plot_that_the_code_names_is_kept():
    """Plotly would draw any other as a scatter, without a word."""
    sources = [
        path for end in ("py", "js") for path in Path(bundle.WEB).parents[1].rglob(f"*.{end}")
    ]
    code = "\n".join(path.read_text("utf-8") for path in sources)
    values = re.findall(r"\btype\"? ?[:=] ?([^,\n]*)", code)
    named = {word for value in values for word in re.findall(r'"(\w+)"', value)} & kinds(WHOLE)
    assert named == {"scatter", *plotly_script.TRACES, plotly_script.LATE}


def test_half_is_left_out_and_the_licenses_stay():
    script = plotly_script.trimmed(WHOLE)
    assert len(script) < len(WHOLE) / 2
    assert not kinds(script) & {"scattermap", "sankey", "surface"}
    assert script.startswith(WHOLE[:1000])
    assert script.endswith(WHOLE[WHOLE.rindex("/*! Bundled license information") :])


def test_a_release_that_is_laid_out_in_another_way_is_sent_whole(caplog):
    for other in (WHOLE.replace(".register([", ".add(["), WHOLE.replace('name:"bar"', "name:1")):
        assert plotly_script.trimmed(other) is other
    assert caplog.text.count("sent whole") == 2
