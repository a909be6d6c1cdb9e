"""The program for an uploaded file reads that file, and repeats the run exactly."""

from dataclasses import replace

import numpy as np
import pytest

import cmeans
from cmeans.data.dataset import TableFile
from cmeans.data.examples import Source
from cmeans.data.scaling import rescale
from cmeans.data.selection import select
from cmeans.experiment import Experiment, PlannedStage
from cmeans.text import words
from cmeans.view.export.python_code import choose_k_code, python_code, starts_code

NAME, T = "it's mine.csv", words("en")
BATCH = Experiment(Source("upload"), 2, (PlannedStage.of("batch"),), seed=3, run=1)
CENTERS = replace(BATCH, init=((0.1, 0.2), (1.3, 0.7)))


def uploaded(folder, scale, missing="drop"):
    rows = np.random.default_rng(0).integers(1000, 9999, (40, 3)) / 1000
    lines = ["a;it's \\ b;c", "1.500;;2.500", *(f"{a:.3f};{b:.3f};{c:.3f}" for a, b, c in rows)]
    (folder / NAME).write_text("\n".join(lines))
    table = cmeans.read_table(folder / NAME, decimal=",")
    dataset = select(table, ["c", "it's \\ b"], missing=missing)
    return rescale(replace(dataset, file=TableFile(NAME, {"decimal": ","}, missing)), scale)


def ran(code):
    exec(code, scope := {})
    return scope


@pytest.mark.parametrize(
    ("experiment", "scale", "missing"),
    [(BATCH, "zscore", "mean"), (BATCH.then("transfer"), "cosine", "drop"),
     (CENTERS, "none", "zero"),
     (replace(BATCH, init=cmeans.Rows((0, 7))), "minmax", "drop"),
     (replace(BATCH, init=cmeans.Partition([0, 0, 1, 1] * 10)), "none", "drop")],
)  # fmt: skip
def test_the_run_is_repeated_from_the_file(experiment, scale, missing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dataset = uploaded(tmp_path, scale, missing)
    history = ran(python_code(experiment, dataset, T))["history"]
    assert history.jcs[1:].tolist() == experiment.record(dataset).jcs[1:].tolist()


def test_scaled_centers_need_the_samples_themselves(tmp_path):
    assert "samples.npy" in python_code(CENTERS, uploaded(tmp_path, "zscore"), T)


def test_the_reports_programs_read_the_file_too(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    dataset = uploaded(tmp_path, "zscore")
    assert ran(starts_code(BATCH, [BATCH], 2, dataset, T))["history"].jc == BATCH.record(dataset).jc
    ran(choose_k_code(BATCH, dataset, 3, T))
    assert f"{cmeans.choose_k(dataset.X, 3).scores['jc'][3]:.4g}" in capsys.readouterr().out
