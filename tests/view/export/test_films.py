"""Packing a run's pictures. The slides and the PDF are opened by other programs."""

import base64
import io
import os
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence
from pptx import Presentation

import cmeans
from cmeans.data.dataset import Dataset
from cmeans.experiment import Query, from_query
from cmeans.text import words
from cmeans.view.export import album
from cmeans.view.export.album import MOST_PICTURES, Album, Pictures
from cmeans.view.export.films import Film, gif_bytes, pdf_bytes, steps_between
from cmeans.view.export.slides import pptx_bytes
from cmeans.view.player.spec import ShownRun, player
from cmeans.view.projection import project


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def plain(shade):
    return png(np.full((90, 160, 3), shade))


def run(program, *arguments):
    if not shutil.which(program) and not os.environ.get("CMEANS_ALL_BROWSERS"):
        pytest.skip(f"{program} is not installed")
    return subprocess.check_output([program, *map(str, arguments)], timeout=120).decode()


def film(steps, lang="en", names=None):
    experiment = from_query(Query({"data": "iris", "algorithm": "transfer"}))
    iris = experiment.source.load()
    dataset = Dataset(iris.raw, iris.features, names)
    runs = [ShownRun(experiment, experiment.record(dataset))]
    spec = player(dataset, project(dataset), runs, words(lang), only=steps, filmed=True)
    return Film(spec, steps, "<T>\x07")


@given(st.integers(-5, 10**6), st.integers(-5, 10**6), st.integers(-3, 50), st.integers(1, 10**6))
def test_steps_keep_both_ends_and_the_limit(first, last, stride, count):
    steps = steps_between(first, last, stride, count)
    ends = sorted(np.clip([first, last], 0, count - 1))
    assert [steps[0], steps[-1]] == ends
    assert steps == sorted(set(steps))
    assert len(steps) <= MOST_PICTURES
    if stride >= 1 and ends[1] - ends[0] <= stride * (MOST_PICTURES - 1):
        assert set(np.diff(steps[:-1])) <= {stride}


def test_a_thinned_film_says_what_it_left_out():
    frames = {frame["step"]: frame for frame in film([4, 9]).spec["runs"][0]["frames"]}
    assert list(frames) == list(range(10))  # so that the curve is whole
    assert "5 steps" in frames[9]["text"]
    assert "steps" not in frames[4]["text"]


def test_a_gif_keeps_pale_regions_apart_among_many_colors():
    pixels = np.random.default_rng(0).integers(0, 256, (90, 160, 3))
    pixels[:20], pixels[20:40], pixels[40:60] = 255, (229, 241, 247), (229, 245, 241)
    gif = Image.open(io.BytesIO(gif_bytes([png(pixels), plain(7)])))
    shown = [
        (np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
    ]
    (first, short), (second, long) = shown
    assert np.array_equal(first[:60], pixels[:60])
    assert np.abs(first[60:] - pixels[60:]).mean() < 25
    assert (second == 7).all()
    assert short < long
    assert gif.info["loop"] == 0


def test_a_pdf_has_its_pages_in_order(tmp_path):
    (path := tmp_path / "run.pdf").write_bytes(
        pdf_bytes([*map(plain, (0, 99, 200))], title="均值 (")
    )
    assert "均值 (" in run("pdfinfo", "-enc", "UTF-8", path)
    run("pdftoppm", "-r", 5, "-gray", path, tmp_path / "page")
    shades = [np.median(Image.open(page)) for page in sorted(tmp_path.glob("page*"))]
    assert shades == pytest.approx([0, 99, 200], abs=2)


def test_libreoffice_shows_each_slide_s_caption_as_text(tmp_path):
    shown = film([2, 3], "zh", [f"=1+{i}</a:t>\x01" for i in range(150)])
    (path := tmp_path / "run.pptx").write_bytes(
        pptx_bytes(shown, words("zh"), [plain(0), plain(9)])
    )
    runs = Presentation(path).slides[1].placeholders[1].text_frame.paragraphs[0].runs
    assert [one.text for one in runs if one.font._element.get("baseline")][:2] == ["ii", "il"]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", tmp_path, path)
    pages = run("pdftotext", "-raw", "-enc", "UTF-8", tmp_path / "run.pdf", "-").split("\f")[:-1]
    assert len(pages) == 2
    assert "</a:t>" in pages[1]
    assert "转移" in pages[1]
    assert "<T>" in pages[0]


def test_pictures_are_taken_once_and_only_if_they_are_pictures(monkeypatch):
    pictures = Pictures(Album([{"steps": [0, 1, 2]}], bytes))
    one = base64.b64encode(plain(0)).decode()
    for first in (0, 0, 2):
        pictures.add(first, [one])
    assert len(pictures.files) == 1
    huge = io.BytesIO()
    Image.new("1", (5000, 5000)).save(huge, "PNG")
    for bad in ("", "?", base64.b64encode(b"GIF89a").decode(), base64.b64encode(huge.getvalue())):
        with pytest.raises(cmeans.InputError, match="could not draw"):
            pictures.add(1, [bad])
    pictures.add(1, [one] * 5)
    assert pictures.are_whole
    monkeypatch.setattr(album, "MOST_BYTES", pictures.size - 1)
    with pytest.raises(cmeans.InputError, match="fewer steps"):
        Pictures(pictures.album).add(0, [one] * 3)
