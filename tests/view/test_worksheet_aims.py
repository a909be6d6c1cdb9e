"""The worksheets of mixtures, merges and density, read back and held to the definitions."""

import math
import re
from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN

from cmeans.data.dataset import Dataset
from cmeans.data.examples import Source
from cmeans.engine import SETTINGS, fit
from cmeans.text import words
from cmeans.view.player.captions import Narrator
from cmeans.view.worksheet import Sheet, state
from cmeans.view.worksheet.typeset import formula
from tests.view.report.reports import Read
from tests.view.test_worksheet import formulas, tables, value_of

EN = words("en")
MELONS = Source("watermelon").load()


def drawn(n, d=3, offset=0.0):
    X = np.random.default_rng(n).normal(size=(n, d)) + offset
    return Dataset(X, tuple("abcdefg"[:d]), names=[f"s{i}" for i in range(n)])


def read(text):
    return float(text.replace("−", "-").replace(",", ""))


def by_definition(linkage, A, B):
    gap = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    squares = [np.square(part - part.mean(axis=0)).sum() for part in (np.vstack([A, B]), A, B)]
    pairs, ward = cdist(A, B), math.sqrt(2 * (squares[0] - squares[1] - squares[2]))
    ways = {"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}
    return (ways | {"centroid": gap, "ward": ward})[linkage]


def members(name, X, step):
    """The samples of a cluster, from its name on the worksheet."""
    if found := re.match(r"cluster (\d+)(?: \((\d+) samples)?", name):
        rows = np.flatnonzero(step.labels == int(found[1]) - 1)
        assert found[2] in (None, str(len(rows)))
        return X[rows]
    return X[[int(row) for row in re.findall(r"s(\d+)", name)]]


def least_distances(linkage, X, step):
    parts = [X[step.labels == j] for j in step.ids]
    return sorted(by_definition(linkage, *pair) for pair in combinations(parts, 2))


@pytest.mark.parametrize("linkage", SETTINGS["linkage"].choices)
@pytest.mark.parametrize(("n", "offset", "steps"), [(9, 1e6, range(1, 9)), (45, 0, (1, 28, 38))])
def test_every_distance_between_clusters_is_that_of_the_definition(linkage, n, offset, steps):
    dataset = drawn(n, offset=offset)
    X, history = dataset.X - offset, fit(dataset.X, 1, "hierarchical", linkage=linkage)
    for index in steps:
        sheet = Sheet.at(dataset, history, index, EN)
        page, before, after = tables(sheet), sheet.before, sheet.step
        first, *rest = Read(page).tables
        least = least_distances(linkage, X, before)
        assert [*map(read, re.findall("<mark>(.*?)</mark>", page))] == pytest.approx(
            least[:1], 1e-3
        )
        matrices = [(first, before), *((one, after) for one in rest[1:])]
        assert len(rest) == (0 if index == n - 1 else 2 if n - index <= 10 else 1)
        if n - index >= 10:
            assert [read(row[1]) for row in first[1:]] == pytest.approx(least[:5], 1e-3)
            matrices.pop(0)
        for (head, *rows), step in matrices:
            assert len(rows) == len(step.ids) and head[1:] == [row[0] for row in rows]
            for (j, one), (_, other) in combinations(enumerate(rows, 1), 2):
                A, B = members(one[0], X, step), members(other[0], X, step)
                assert read(other[j]) == pytest.approx(by_definition(linkage, A, B), 1e-3)
        merged = X[after.labels == after.event.kept]
        for name, line in rest[0][1:] if rest else ():
            worked, result = line.translate(str.maketrans("[]×−", "()*-")).split(" = ")
            worked = eval(worked.replace("√", "sqrt").replace("²", "**2"), vars(math))
            expected = by_definition(linkage, merged, members(name, X, after))
            assert [worked, read(result)] == pytest.approx([expected] * 2, 3e-3)


def test_of_tied_pairs_the_one_that_merges_is_marked():
    dataset = Dataset(np.arange(20.0)[:, None], ("x",), names=[f"s{i}" for i in range(20)])
    history = fit(dataset.X, 17, "hierarchical", linkage="single")
    for index in (1, 2, 3):
        sheet = Sheet.at(dataset, history, index, EN)
        merged = np.flatnonzero(sheet.step.labels == sheet.step.event.kept)
        named = re.findall(r"s(\d+)", Read(tables(sheet)).tables[0][1][0])
        assert sorted(map(int, named)) == merged.tolist()


@pytest.mark.parametrize(("X", "is_tied"), [([0, 1, 2, 9], True), ([0, 1, 3, 9], False)])
def test_a_tie_is_told(X, is_tied):
    dataset = Dataset(np.array(X, float)[:, None], ("x",))
    sheet = Sheet.at(dataset, fit(X, 2, "hierarchical", linkage="single"), 1, EN)
    assert ("equally near" in tables(sheet)) == is_tied


def test_the_watermelons_neighborhoods_kinds_and_waves():
    X, within = MELONS.X, cdist(MELONS.X, MELONS.X) <= 0.11
    peer = DBSCAN(0.11, min_samples=5).fit(X)
    is_core, history = within.sum(axis=1) >= 5, fit(X, None, "dbscan", eps=0.11, min_samples=5)
    kinds = np.where(is_core, "core", np.where(peer.labels_ < 0, "noise", "border"))
    names, joined = np.array([MELONS.name(i) for i in range(30)]), []
    for index in range(1, len(history)):
        sheet = Sheet.at(MELONS, history, index, EN)
        _, wave, *everyone = Read(tables(sheet)).tables
        rows = [row for table in (wave, *everyone) for row in table[1:]]
        for name, count, kind, cluster, *source, neighbors in rows:
            [i] = np.flatnonzero(names == name)
            assert count == f"{within[i].sum()} {'≥' if is_core[i] else '<'} 5"
            assert (kind, neighbors) == (kinds[i], ", ".join(names[within[i]]))
            assert cluster == f"● {peer.labels_[i] + 1}" * (kind != "noise")
            assert {*source} <= {*names[within[i] & is_core]} & {*joined}
        joined += [row[0] for row in wave[1:]]
    assert everyone and sorted(joined) == sorted(names[peer.labels_ >= 0])
    assert f"Noise · {(peer.labels_ < 0).sum()} members" in Read(state(sheet)).text
    for i in range(30):
        sheet = Sheet.at(MELONS, history, len(history) - 1, EN, i)
        page, [line] = Read(tables(sheet)), formulas(sheet)
        assert re.search(rf"(is|it) (a )?{kinds[i]}( sample)?\.", page.text)
        assert f"= {within[i].sum()} " in line
        gaps, (*inside, outside) = np.sort(cdist(X[[i]], X)[0]), page.tables[0][1:]
        listed = [read(row[2]) for row in inside if row[2]]
        assert listed == pytest.approx(gaps[: min(within[i].sum(), 6)], 1e-3)
        assert read(outside[2]) == pytest.approx(gaps[within[i].sum()], 1e-3)


def results(lines, start):
    return [value_of(line.split(" = ")[-1]) for line in lines if line.startswith(start)]


@pytest.mark.parametrize("covariance", SETTINGS["covariance"].choices)
def test_the_e_step_and_the_m_step_as_by_hand(covariance):
    X, history = MELONS.X, fit(MELONS.X, 3, "mixture", MELONS.X[[5, 21, 26]], covariance=covariance)
    e_step, m_step = (Sheet.at(MELONS, history, index, EN, 7) for index in (3, 4))
    old, lines = e_step.before, formulas(e_step)
    normals = [
        multivariate_normal(*pair) for pair in zip(old.centers, old.covariances, strict=True)
    ]
    densities = np.column_stack([normal.pdf(X) for normal in normals])
    totals = densities @ old.weights
    gamma = densities * old.weights / totals[:, None]
    assert results(lines, "N(") == pytest.approx(densities[7], 1e-3)
    assert results(lines, r"\delta") == pytest.approx(np.linalg.det(old.covariances), 1e-3)
    assert results(lines, "p(x)") == pytest.approx([totals[7]], 1e-3)
    assert results(lines, r"\gamma") == pytest.approx(gamma[7], 1e-3)
    assert results(lines, r"-\ln") == pytest.approx([-np.log(totals).sum()], 1e-5)
    shown = [[*map(read, row[2:5])] for row in Read(tables(e_step)).tables[0][1:]]
    assert np.array(shown) == pytest.approx(gamma, 1e-3)

    lines, masses = formulas(m_step), gamma.sum(axis=0)
    assert results(lines, "N_") == pytest.approx(masses, 1e-3)
    assert results(lines, r"\pi") == pytest.approx(masses / 30, 1e-3)
    assert np.array(results(lines, "z_")) == pytest.approx(gamma.T @ X / masses[:, None], 1e-3)
    written = [Read(formula(line)).text for line in lines if line.startswith(r"\Sigma")]
    for weights, line in zip(gamma.T, written, strict=True):
        full = np.cov(X.T, aweights=weights, bias=True)
        shapes = {"diag": np.diag(np.diag(full)), "spherical": np.eye(2) * np.trace(full) / 2}
        entries = re.split("[,;]", line.split(" = ")[1].strip("[]").replace("×10", "e"))
        assert [*map(read, entries)] == pytest.approx(shapes.get(covariance, full).ravel(), 1e-3)


def test_a_far_sample_a_constant_feature_and_tiny_units_leave_only_numbers():
    X = np.column_stack([drawn(40, 5).X * 1e-70, np.ones(40)])
    X[0, :5] *= 1e4
    dataset, history = Dataset(X, tuple("abcdef")), fit(X, 2, "mixture", "first", max_iter=2)
    for index in range(len(history)):
        sheet = Sheet.at(dataset, history, index, EN, 0)
        page = tables(sheet) + "".join(map(formula, formulas(sheet)))
        assert not re.search(r"\b(nan|inf)\b", page)
        assert ("constant feature" in page) == (sheet.step.phase == "assign")


def test_k_medians_with_means_writes_out_means():
    dataset = Dataset(np.array([[0.0, 0], [3, 3], [5, 0], [9, 0]]), ("x", "y"))
    history = fit(dataset.X, 2, "medians", dataset.X[1:3], center="mean")
    lines = formulas(Sheet.at(dataset, history, 2, EN))
    assert np.array(results(lines, "z_")).tolist() == [[3, 3], [4.667, 0]]
    assert "mean of its members" in Narrator(history, dataset, EN, "rows").sentence(history[2], 1)


def test_grouped_steps_tell_what_they_add_up_to():
    merges, waves = fit(MELONS.X, 3, "hierarchical"), fit(MELONS.X, None, "dbscan", eps=0.11)
    said = Narrator(merges, MELONS, EN, "random").sentence(merges[20], 5)
    assert said.startswith("15 merges are shown together, from 25 clusters to 10.")
    gained = (waves[6].labels >= 0).sum() - (waves[1].labels >= 0).sum()
    assert f"in which {gained} samples join" in Narrator(waves, MELONS, EN, "random").sentence(
        waves[6], 1
    )
