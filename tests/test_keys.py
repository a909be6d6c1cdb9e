"""Every catalog key that the code can build exists, also where it is built at run time.

The holes of a key such as ``f"settings.start.{name}"`` are filled from the source where that spells
out their values, and otherwise from the product's own tables. A hole that neither fills fails.
"""

import re
from pathlib import Path

import pytest

from cmeans.analysis.belonging import KINDS as BELONGING
from cmeans.analysis.best import BEST_ALGORITHM
from cmeans.analysis.choose_k.curves import MEASURES
from cmeans.analysis.choose_k.suggestion import VOTERS
from cmeans.analysis.exercises import METHODS, TEXTBOOK
from cmeans.analysis.starts.success import SUCCESSES
from cmeans.data.examples import EXAMPLES
from cmeans.data.reading.decisions import KEYS as DECISIONS
from cmeans.data.reading.layout import HEADER_ROWS
from cmeans.data.reading.numbers import MARKS
from cmeans.data.reading.roles import KINDS as COLUMN_KINDS
from cmeans.data.reading.separators import SEPARATORS
from cmeans.data.scaling import SCALES
from cmeans.data.selection import MISSING
from cmeans.engine import ALGORITHMS, PURPOSES, SETTINGS, STOP_REASONS
from cmeans.experiment.comparison import KINDS
from cmeans.experiment.model import ALL_STARTS
from cmeans.text import catalog, words
from cmeans.ui.shell import PAGES
from cmeans.view.lessons import LESSONS, PLACES
from cmeans.view.player.captions import symbol_of
from tests.keys import HOLE, Source

ROOT = Path(__file__).parents[1]
KEYS = catalog("en").keys()
TOPICS = {key.partition(".")[0] for key in KEYS} - ALGORITHMS.keys()
WORKSHEETS = {name: ROOT / f"cmeans/view/worksheet/algorithms/{name}.py" for name in ALGORITHMS}


def code(*patterns):
    paths = [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    return "\n".join(path.read_text("utf-8") for path in paths)


def spelled(expression, *patterns):
    """The words that those files put where the expression has its groups."""
    found = re.findall(expression, code(*patterns))
    return {word for match in found for word in ([match] if isinstance(match, str) else match)} - {
        ""
    }


CRITERIA = {symbol_of(name) for name in ALGORITHMS}
SCORES, DIRECTIONS = (*CRITERIA, "purity", "ari", "ci"), ("cosine", "correlation")
QUESTIONS = (*METHODS, "stay")
SLIDES = [*(place.name for place in PLACES), "broken_for_you"]
PICKING = [name for name, row in ALL_STARTS.items() if row.shows_picks]
UNFIT = ("other_k", "collapsed")
SLIPS = ("sum", "old", "no_factor", "other_factor", "root", "feature", "stale")
EDGES = ("first_row", "first_row.skipping", "last_row", "last_row.skipping")
ASKED = spelled(r'decisions\.ask\("(\w+)"', "cmeans/data/reading/*.py")
VERDICTS = ("cmeans/*/verdict.py", "cmeans/analysis/aims/*.py")
OPTIONS = {"separator": SEPARATORS.values(), "decimal": MARKS.values(), "header": HEADER_ROWS}
OPTIONS |= {"samples": ("rows", "columns"), "totals": ("drop", "keep")}
OFFERS = spelled(
    r'Offer\(\s*"(\w+)"|"(\w+)": (?:partial\()?as_', "cmeans/ui/export/*.py", "pages/*.py"
)
VALUES = {
    "captions.merge.{}": SETTINGS["linkage"].choices,
    "captions.start.{}": ALL_STARTS,
    "captions.stop.{}": STOP_REASONS,
    "captions.visit.distances.{}": ("move", "stay"),
    "captions.visit.rho.{}": ("move", "stay"),
    "choose_k.explain.{}": MEASURES,
    "choose_k.name.{}": (*MEASURES, *VOTERS),
    "choose_k.read.{}": MEASURES,
    "choose_k.verdict.{}": spelled(
        r'Suggestion\([\w.]+, "(\w+)"(?: if \w+ else "(\w+)")?|reason = (?:\w+, )?"(\w+)"',
        "cmeans/analysis/choose_k/suggestion.py",
    ),
    "choose_k.ward.{}": ("ours", "theirs"),
    "compare.kind.{}": KINDS,
    "data.name.{}": EXAMPLES,
    "data.{}.class{}": [(name, i) for name in ("iris", "wine") for i in range(3)],
    "data.{}.feature{}": [(n, i) for n, d in (("iris", 4), ("wine", 13)) for i in range(d)],
    "exercises.ask.{}.stay": ["transfer"],
    "exercises.credit.{}": [data for data, _ in TEXTBOOK.values()],
    "exercises.make.{}": spelled(r'\("(\w+)", _\w+\)', "cmeans/ui/exercises/maker.py"),
    "exercises.mark.blank.{}": QUESTIONS,
    "exercises.mark.rho.{}": ("transfer", "stay"),
    "exercises.mark.slip.{}": SLIPS,
    "exercises.name.{}": (*TEXTBOOK, "fresh", "own"),
    "exercises.record.{}": ("right", "wrong"),
    **{
        f"exercises.{entry}": METHODS
        for entry in ("ask.{}.first", "ask.{}.next", "empty.{}", "given.{}", "heading.{}")
    },
    **{f"exercises.{entry}.{{}}": METHODS for entry in ("solved", "task", "tie")},
    **{f"exercises.{entry}.{{}}": METHODS for entry in ("key", "set.workload")},
    **{f"exercises.sheet.{entry}.{{}}": METHODS for entry in ("ask", "cluster", "step")},
    **{f"engine.{kind}{{}}": ("merged", "merged_runs") for kind in ("", "components_")},
    **{f"export.offer.{{}}.{entry}": OFFERS for entry in ("label", "hint")},
    "lessons.link.{}": spelled(r'page="(\w+)"', "cmeans/view/lessons/*.py"),
    "lessons.title.{}": range(len(LESSONS)),
    **{f"lessons.{{}}.{entry}": SLIDES for entry in ("heading", "lead", "point", "question")},
    "link.{}": spelled(r'PastLimit\("(\w+)"', "cmeans/experiment/params.py"),
    **{f"picks.{{}}.{entry}": PICKING for entry in ("coming", "line", "picked")},
    "player.criterion.{}": CRITERIA,
    "player.glossary.{}": SCORES,
    "player.curve_empty.{}": ("fall", "fit", "rise", "count"),
    "player.key.{}": ("alone", "merged", "noise", "noise3", "unreached"),
    "player.key.reach{}": ("1", "2", "3"),
    "player.key.spread{}": ("1", "2", "3"),
    "reading.decimal.{}": MARKS.values(),
    "reading.header.{}": HEADER_ROWS,
    "reading.left_out.{}": COLUMN_KINDS,
    "reading.samples.{}": ("rows", "columns"),
    "reading.select.{}": [way for way in MISSING if way != "drop"],
    "reading.separator.{}": SEPARATORS.values(),
    "reading.totals.{}": ("drop", "keep"),
    "reading.unclear.{}": ASKED,
    "reading.workbook.{}": spelled(r'Error": "(\w+)"|, "(\w+)"\)\n', "cmeans/*/*/workbook.py"),
    "reading.{}": (*EDGES, "label", "name"),
    "result.count.{}": BELONGING[:2],
    "result.kind.{}": BELONGING,
    "result.key.{}": spelled(r'(?m)^        "(\w+)": ', "cmeans/view/result/cards.py"),
    "result.name.{}": SCORES,
    "result.sheet.{}": spelled(r'"(\w+)": lambda', "cmeans/ui/export/downloads.py"),
    "scaling.name.{}": SCALES,
    "scaling.no_direction.{}": DIRECTIONS,
    "scaling.too_few.{}": DIRECTIONS,
    "scaling.units.{}": SCALES,
    "settings.algorithm.{}": ALGORITHMS,
    "settings.choice.order.{}": SETTINGS["order"].choices,
    "settings.choice.{}.{}": [(name, c) for name, one in SETTINGS.items() for c in one.choices],
    "settings.group.{}": PURPOSES,
    "settings.known_as.{}": ALGORITHMS,
    "settings.setting.{}": SETTINGS,
    "settings.start.{}": ALL_STARTS,
    "settings.{}_label": ("rows", "groups"),
    "shell.job.{}": ("stopped", "timed_out", "no_memory"),
    "shell.page.{}": PAGES,
    "starts.card.from_{}": spelled(r'experiments\["(\w+)"\] =', "cmeans/ui/starts/outcomes.py"),
    "starts.column.{}": spelled(r"(?m)^        (\w+)=", "cmeans/view/starts/tables.py"),
    "starts.figure.{}": spelled(r'(?m)^        "(\w+)": \(', "cmeans/view/starts/numbers.py"),
    "starts.group.{}": ("near", "close", "bad", *UNFIT),
    **{f"starts.{entry}{{}}": UNFIT for entry in ("card.", "lineup.", "reading.", "reading.all_")},
    "starts.unfit.{}": UNFIT,
    "starts.meaning.best.{}": CRITERIA,
    "starts.meaning.{}": ("interval", "tries", "mean_excess", "iterations"),
    "starts.reading.find.{}": SUCCESSES,
    "starts.reading.miss.{}": SUCCESSES,
    "starts.rule.{}": SUCCESSES,
    "starts.success.{}": SUCCESSES,
    "starts.tail.{}": ("near", "bad", *UNFIT),
    "starts.term.{}": (*CRITERIA, "purity", "interval", "tries", "mean_excess", "iterations"),
    "starts.{}.title": spelled(r'"(\w+)": \w+[,}]', "pages/starts.py"),
    "upload.answer.{}.{}": [(key, index) for key in ASKED for index in (0, 1)],
    "upload.change.{}": DECISIONS,
    "upload.missing.{}": MISSING,
    "upload.option.{}.{}": [(key, one) for key, options in OPTIONS.items() for one in options],
    "upload.part.{}": ("feature", "label", "name", "group", "unused"),
    "upload.{}": ("gaps", "sparse"),
    "verdict.cure.{}": spelled(r'(?:PlannedStage\.of\(|action=)"(\w+)"', *VERDICTS)
    - {"mixture", "dbscan", "hierarchical"} | {BEST_ALGORITHM, "algorithm", "medians"}
    | {*SETTINGS["covariance"].choices[1:]},
    "verdict.flat.{}": ("point", "line", "plane", "space"),
    "verdict.more.{}": spelled(r'more="(\w+)"', *VERDICTS) | {"algorithm", "other_start"},
    "verdict.rank.{}": ("near", "poor"),
    "verdict.{}": spelled(r'Verdict\("(\w+)"(?: if .* else "(\w+)")?', *VERDICTS) - {"own"},
}  # fmt: skip
# The code asks the catalog whether it has these, before it uses them.
OPTIONAL = re.compile(
    r"captions\.settings_used|report\.aside|data\.teaches\.|exercises\.(after|before)\."
)
# test_lessons.py builds every slide in both languages, which looks up all of these.
OF_SLIDES = re.compile(r"lessons\.(\{\}\.(run|why_)?\{\}|\{\}\.cure|spread_out\.bar\.)")
# test_tables.py checks these for each row, with the algorithm's own words.
OF_ROWS = re.compile(
    r"(captions\.(phase|next|start(?=\.\{\}_sampled))|downloads\.phases|player\.symbol"
    r"|settings\.unset|worksheet\.(code|distance))\.\{\}"
)


def missing(keys, known=KEYS):
    for key in keys:
        if OPTIONAL.match(key) or OF_SLIDES.match(key) or OF_ROWS.match(key):
            continue
        values = (VALUES.get(key) or [HOLE]) if HOLE in key else [()]
        for value in values:
            whole = (
                key if value == HOLE else key.format(*value if type(value) is tuple else [value])
            )
            if whole not in known:
                yield whole


def keys_in(path):
    return Source(path.read_text("utf-8")).keys(TOPICS)


@pytest.fixture(scope="module")
def keys():
    paths = {ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("cmeans/**/*.py")}
    return set().union(*map(keys_in, paths - {*WORKSHEETS.values()}))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_key_in_an_algorithm_s_worksheet_exists(algorithm):
    found = keys_in(WORKSHEETS[algorithm])
    assert sorted(missing(found, words("en").about(algorithm))) == []


def test_every_key_that_the_code_can_build_exists(keys):
    assert len(keys) > 500
    assert sorted(missing(keys)) == []


def test_no_table_of_values_is_left_over(keys):
    assert VALUES.keys() - keys.union(*map(keys_in, WORKSHEETS.values())) == set()


def test_a_key_with_a_wrong_or_an_unknown_part_is_found():
    sample = """
def title(kind, other):
    word = "title" if kind else "titel"
    t(f"shell.{word}"), t(f"shell.page.{other.name}"), t(f"share.{kind}"), t(f"share.ui.{other}")
    return [t(f"share.ui.{name}") for name in ("copy", "gif")]
title("qr", thing), title("barcode", thing)
"""
    found = set(missing(Source(sample).keys(TOPICS)))
    assert found == {"shell.titel", "share.barcode", "share.ui.gif", "share.ui.{}"}
