"""What captions, verdicts and conclusions claim is true of the history, by plain arithmetic."""

import re
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.special import logsumexp
from scipy.stats import Covariance, multivariate_normal

from cmeans.analysis.aims import judge_of
from cmeans.analysis.best import best_found
from cmeans.analysis.pausing import never
from cmeans.analysis.verdict import can_be_ranked, collapse, flaw, ranked, standing
from cmeans.data.examples import EXAMPLES
from cmeans.engine import ALGORITHMS, SETTINGS, STARTS
from cmeans.experiment import Query, from_query
from cmeans.experiment.model import RESTARTABLE
from cmeans.text import words
from cmeans.view.player.captions import Narrator
from cmeans.view.verdict import cure_of, told
from cmeans.view.worksheet.story import last_steps, stage_at

NUMBER = r"(\d[\d,]*(?:\.\d+)?(?:e[+−]\d+)?)"
DATA = [name for name in EXAMPLES if name not in ("upload", "points")]
SMALLER = {"photo": {"sample": 100}, "digits": {"sample": 100}}
TIES = "0_0~0_2~2_0~2_2~1_1~1_1~4_0~4_2~3_1~0_0~6_1~2_1"
CHOICES = ("center", "covariance", "linkage")
EN = words("en")


def run_of(**query):
    reader = Query({name: str(value) for name, value in query.items()})
    experiment = from_query(reader)
    assert not reader.problems
    dataset = experiment.source.load()
    return experiment, dataset, experiment.record(dataset)


def drawn_runs(algorithm):
    """On each data set, with a drawn start and settings, and continued by each algorithm."""
    rng = np.random.default_rng(list(ALGORITHMS).index(algorithm))
    sources = [{"data": name} | SMALLER.get(name, {}) for name in DATA]
    sources += [{"data": "points", "points": TIES}] * 14
    for source in sources:
        query = source | {
            "algorithm": algorithm,
            "k": rng.integers(1, 6),
            "init": rng.choice(STARTS),
        }
        query |= {"n": 90, "seed": rng.integers(99), "max_iter": rng.choice([2, 300, 300])}
        query |= {"empty": rng.choice(["keep", "farthest", "stop"]), "tol": rng.choice([0, 0, 0.1])}
        query |= {"first_pass": rng.choice(["batch", "online"]), "record_stays": "points" in source}
        query["record_stays"] = str(query["record_stays"]).lower()
        query |= {name: rng.choice(SETTINGS[name].choices) for name in CHOICES}
        if rng.random() < 0.6 and ALGORITHMS[algorithm].has_centers:
            query["then"] = rng.choice(RESTARTABLE)
        yield run_of(**query)


def reads(text, value):
    """Whether `value` rounds to `text`."""
    shown, _, power = text.replace(",", "").replace("−", "-").partition("e")
    unit = 10.0 ** (int(power or 0) - len(shown.partition(".")[2]))
    said = float(shown) * 10.0 ** int(power or 0)
    return abs(said - value) <= min(0.51 * unit, 0.0051 * abs(value)) + 1e-13


def jc_of(X, step):
    placed = step.labels >= 0
    return np.square(X[placed] - step.centers[step.labels[placed]]).sum()


def jc_at_means(X, labels):
    return sum(np.square(X[labels == j] - X[labels == j].mean(0)).sum() for j in set(labels))


def log_likelihood(X, step):
    logs, varying = [], np.ptp(X, axis=0) > 0
    for weight, mean, matrix in zip(step.weights, step.centers, step.covariances, strict=True):
        factor = np.linalg.cholesky(matrix[np.ix_(varying, varying)])
        normal = multivariate_normal(mean[varying], Covariance.from_cholesky(factor))
        logs += [np.log(weight) + normal.logpdf(X[:, varying])] if weight else []
    return logsumexp(logs, axis=0).sum()


class Facts:
    """A step and the one before it, measured afresh."""

    def __init__(self, X, history, before, step):
        self.X, self.history, self.before, self.step = X, history, before, step
        self.metric = "cityblock" if step.algorithm == "medians" else "sqeuclidean"
        self.distances = cdist(X, step.centers, self.metric)
        old, new = (np.append(one.ids, -1)[one.labels] for one in (before, step))
        self.changed, self.settings = (
            np.flatnonzero(old != new),
            stage_at(history, step.index).settings,
        )

    def own(self, labels):
        return self.distances[np.arange(len(labels)), labels]

    def all_nearest(self):
        return np.allclose(self.own(self.step.labels), self.distances.min(axis=1))

    def came_nearer(self, strictly):
        gains = (self.own(self.before.labels) - self.own(self.step.labels))[self.changed]
        return (gains > (1e-12 if strictly else -1e-12)).all()

    def at_middles(self):
        step, middle = self.step, np.median if self.settings.get("center") == "median" else np.mean
        found = (middle(self.X[step.labels == j], axis=0) for j in np.flatnonzero(step.sizes))
        return np.allclose([*found], step.centers[step.sizes > 0])

    def shift(self):
        return np.linalg.norm(self.step.centers - self.before.centers, axis=1).max()

    def descent_end(self):
        history, at = self.history, self.step.index
        end = min(last for last in last_steps(history) if last >= at)
        later = np.flatnonzero(history.phases[at + 1 : end + 1] == "swap")
        return jc_of(self.X, history[at + later[0] if len(later) else end])

    def moves_in_sweep(self):
        phases = self.history.phases[: self.step.index][::-1]
        return list(phases[: np.argmax(~np.isin(phases, ("move", "stay")))]).count("move")

    def merging(self):
        """The samples of the two clusters that have become one."""
        labels = self.before.labels
        pair = {*labels[self.step.labels == self.step.labels[self.changed[0]]]}
        return [self.X[labels == j] for j in pair]

    def counts(self):
        """How many samples are within ε of each of those that have joined."""
        return (cdist(self.X[self.changed], self.X) <= self.settings["eps"]).sum(axis=1)

    def cores(self):
        return (self.counts() >= self.settings["min_samples"]).sum()

    def rise(self):
        return (log_likelihood(self.X, self.step) - log_likelihood(self.X, self.before)) / len(
            self.X
        )

    def fall(self):
        return jc_of(self.X, self.before) - jc_of(self.X, self.step)


def value(text):
    return float(text.replace(",", "").replace("−", "-"))


CLAIMS = {
    r"joins its nearest center|already with its nearest": lambda f: f.all_nearest(),
    r"No sample changed cluster": lambda f: not len(f.changed),
    r"# samples? changed cluster": lambda f, count: value(count) == len(f.changed),
    r"another center is now nearer": lambda f: f.came_nearer(strictly=True),
    r"a tie goes": lambda f: f.came_nearer(strictly=False) and not f.came_nearer(strictly=True),
    r"(?:mean|median) of its members[;.]|members’ median": lambda f: f.at_middles(),
    r"the longest move is #": lambda f, shift: reads(shift, f.shift()),
    r"Each center is already": lambda f: f.shift() < 1e-9,
    r"Cluster # is empty": lambda f, j: f.step.sizes[f.step.ids == int(j) - 1] == 0,
    r"saves ρ_ii = .*? = #, and joining costs only ρ_il = .*? = #": lambda f, stay, go: (
        value(stay) > value(go)
        and f.fall() == pytest.approx(value(stay) - value(go), abs=1e-3 * value(stay) + 1e-12)
    ),
    r"saves ρ_ii = .*? = #, but .* ρ_il = .*? = #": lambda f, stay, go: value(stay) <= value(go),
    r"is nearer \(squared distance # against #": lambda f, go, stay: value(go) < value(stay),
    r"distance is #, and the next .* no nearer at #": lambda f, own, go: value(own) <= value(go),
    r"visited, with # move": lambda f, count: value(count) == f.moves_in_sweep(),
    r"and none moved": lambda f: f.moves_in_sweep() == 0,
    r"J_c rises for now": lambda f: f.fall() < 0,
    r"(?:it to|will be) #, below the #": lambda f, after, before: (
        reads(after, f.descent_end())
        and reads(before, jc_of(f.X, f.before))
        and value(after) < value(before)
    ),
    r"# samples? changes? (?:its|their) strongest": lambda f, n: value(n) == len(f.changed),
    r"no sample changes its strongest": lambda f: not len(f.changed),
    r"# now ha(?:s|ve) another likeliest": lambda f, count: value(count) == len(f.changed),
    r"each keeps its likeliest": lambda f: not len(f.changed),
    r"raises ln L by #": lambda f, rise: value(rise) == pytest.approx(f.rise(), 0.006, 1e-9),
    r"raises J_c least, by #": lambda f, rise: reads(rise, -f.fall()),
    r"nearest members are #": lambda f, gap: reads(gap, cdist(*f.merging()).min()),
    r"farthest members are #": lambda f, gap: reads(gap, cdist(*f.merging()).max()),
    r"# apart on average": lambda f, gap: reads(gap, cdist(*f.merging()).mean()),
    r"means are #": lambda f, gap: reads(gap, pdist([one.mean(0) for one in f.merging()])[0]),
    r"outside a cluster, with #": lambda f, count: [value(count)] == f.counts().tolist(),
    r"# samples? within ε .* \(# in all": lambda f, count, size: (
        value(count) == len(f.changed) and value(size) == f.step.sizes[-1]
    ),
    r"# core, which reach further, and #": lambda f, cores, borders: (
        value(cores) == f.cores() == len(f.changed) - value(borders)
    ),
    r"(?:all are|it is) core": lambda f: f.cores() == len(f.changed),
    r"(?:all are|it is a) border": lambda f: f.cores() == 0,
    r"Samples that are noise: #": lambda f, noise: value(noise) == (f.step.labels < 0).sum(),
    r"has converged(?!.*ln L rose)": lambda f: (
        f.all_nearest() and (f.step.algorithm == "fuzzy" or f.at_middles())
    ),
    r"every center moved less than #": lambda f, tol: f.shift() < value(tol),
    r"stops, because a cluster is empty": lambda f: f.step.sizes.min() == 0,
    r"merged into": lambda f: pdist(f.step.centers).min() < 0.02 * f.X.std(axis=0).sum(),
}


def check_captions(experiment, dataset, history):
    narrator, met = Narrator(history, dataset, EN, experiment.start_name), Counter()
    for before, step in pairwise(history):
        row = ALGORITHMS[step.algorithm]
        if (
            row.memberships or row.most_samples
        ) and 6 < step.iteration < history.iterations.max() - 2:
            continue  # hundreds of steps that only creep
        facts = Facts(dataset.X, history, before, step)
        said = narrator.sentence(step, before.index)
        for pattern, holds in CLAIMS.items():
            if found := re.search(pattern.replace("#", NUMBER), said):
                met[pattern] += 1
                assert holds(facts, *found.groups()), (said, step.index, experiment)
        score = narrator.score(step, before.index)
        if not row.has_centers:
            assert value(re.findall(NUMBER, score)[-1]) == (step.labels >= 0).sum()
            continue
        if score.startswith("J_c") and "→" in score:
            assert reads(re.search(NUMBER, score)[1], jc_of(dataset.X, before)), score
        assert reads(re.findall(NUMBER, score)[-1], jc_of(dataset.X, step)), (score, experiment)
        assert "best found" not in said  # which only the verdict can know
    return met


def verdict_of(experiment, dataset, history):
    if own := judge_of(history):
        return own[0](dataset, experiment, history, never)
    found = collapse(dataset, experiment, history) or flaw(dataset.X, history)
    if found and can_be_ranked(found, history):
        return ranked(found, history.jc, best_found(dataset.X, history.k).jc)
    return found or standing(dataset.X, history, best_found(dataset.X, history.k))


def check_verdict(experiment, dataset, history):
    X, found = dataset.X, verdict_of(experiment, dataset, history)
    if found.kind == "own":
        return found.kind
    said, jc = told(found, dataset, EN)["text"], jc_of(X, history[-1])
    assert told(found, dataset, words("zh"))["text"] != said
    assert len(said) <= 180, said  # four lines
    if judge_of(history):  # tests/analysis/test_aims.py holds these to their claims
        assert "best found" not in said
        return found.kind
    if found.rank or found.kind in ("best", "better"):
        is_good = jc <= 1.02 * best_found(X, history.k).jc + 1e-20
        assert (told(found, dataset, EN)["kind"] in ("near", "best")) == is_good, said
    if gap := re.search(f"= {NUMBER} is (?:only )?{NUMBER}% (above|below)\\D*{NUMBER}", said):
        best = best_found(X, history.k).jc
        assert reads(gap[1], jc) and reads(gap[4], best) and gap[1] != gap[4], said
        assert value(gap[2]) == pytest.approx(100 * abs(jc / best - 1), rel=0.05), said
        assert (gap[3] == "above") == (jc > best), said
    cure = cure_of(found, experiment, history, EN)
    cured = cure and cure.experiment.record(dataset)
    if found.kind == "transfer":
        moved = np.tile(history.labels, (history.k, 1))
        moved[:, found.facts["sample"]] = range(history.k)
        gain = jc - min(jc_at_means(X, labels) for labels in moved)
        assert reads(re.findall(NUMBER, said)[-1], gain), said
        assert cured.jc < jc
    elif found.kind == "empty":
        assert history[-1].sizes.min() == 0 < cured[-1].sizes.min()
    elif found.kind in ("merged", "inseparable"):
        assert pdist(cured.centers).min() > 0.05 * X.std(axis=0).max()
    elif found.kind in ("cut_short", "cycle"):
        assert history.stop_reason != "converged"
    else:
        best = best_found(X, history.k).jc
        assert ("equals" in said) == (jc == pytest.approx(best, rel=1e-9, abs=1e-20)), said
        assert (cure is not None) == (found.kind not in ("best", "better"))
        if "no single move helps" in said:
            for sample, j in product(range(min(len(X), 30)), range(history.k)):
                labels = np.where(np.arange(len(X)) == sample, j, history.labels)
                assert jc_at_means(X, labels) > jc * (1 - 1e-9), said
    return found.kind


def test_every_claim_of_every_algorithm_holds_on_every_data_set():
    met, kinds = Counter(), Counter()
    merging = run_of(data="wine", scale="zscore", k=5, algorithm="fuzzy")
    empty = run_of(data="points", points="0~14~16~30~31~33", init="centers", centers="0~30~33")
    for run in (
        merging,
        empty,
        *(run for algorithm in ALGORITHMS for run in drawn_runs(algorithm)),
    ):
        met += check_captions(*run)
        kinds[check_verdict(*run)] += 1
    assert [pattern for pattern in CLAIMS if not met[pattern]] == []
    assert {
        "best",
        "above",
        "misplaced",
        "transfer",
        "empty",
        "cut_short",
        "merged",
    } <= kinds.keys()


def test_a_search_that_ends_above_the_best_does_not_call_itself_the_best():
    run = run_of(data="twenty-points", k=8, seed=1, then="transfer_swap")
    check_captions(*run)
    assert "2.3% above the best found" in told(verdict_of(*run), run[1], EN)["text"]


@pytest.mark.parametrize(
    ("query", "style", "words_"),
    [
        ({"rows": "1_2_3"}, "near", "only 0.0054% above the best found (78.85). Moving sample #51"),
        ({"rows": "8_36_53"}, "transfer", "J_c = 145.5 is 84% above the best found (78.85)."),
        ({"rows": "8_36_53", "max_iter": 1}, "cut_short", "above the best found"),
        ({"rows": "1_51_101", "max_iter": 2}, "near", "A good result"),
        ({"rows": "1_51_101", "max_iter": 2, "algorithm": "fuzzy"}, "note", "cut short"),
    ],
)
def test_only_a_poor_result_is_a_warning_and_each_keeps_its_button(query, style, words_):
    experiment, dataset, history = run = run_of(data="iris", init="rows", **query)
    found = verdict_of(*run)
    said = told(found, dataset, EN)
    assert said["kind"] == style and words_ in said["text"]
    assert cure_of(found, experiment, history, EN) is not None


def test_a_run_below_the_best_found_beats_it():
    run = run_of(data="gaussians-2d", k=8, seed=1, then="transfer_swap")
    assert check_verdict(*run) == "better"
    assert "beats the best found" in told(verdict_of(*run), run[1], EN)["text"]


def test_a_swap_explains_its_rise_and_the_iterations_are_numbered_through():
    experiment, dataset, history = run = run_of(data="iris", k=6, seed=1, algorithm="swap")
    assert check_captions(*run)["J_c rises for now"] > 0
    narrator = Narrator(history, dataset, EN, experiment.start_name)
    titles = [narrator.title(step).split(" · ")[0] for step in history[1:]]
    swaps = [f"Swap {number + 1}" for number in range((history.phases == "swap").sum())]
    assert [title for title in titles if title.startswith("Swap")] == swaps
    iterations = [f"Iteration {number + 1}" for number in range(history.n_iter)]
    assert [title for title in dict.fromkeys(titles) if title not in swaps] == iterations


def test_wards_start_says_when_it_takes_a_sample():
    for n in (2000, 2001):
        experiment, dataset, history = run_of(data="noise", n=n, init="ward", max_iter=1)
        other = experiment.restarted_with(seed=1).record(dataset)
        differs = not np.array_equal(history[0].centers, other[0].centers)
        said = Narrator(history, dataset, EN, "ward").sentence(history[0], 0)
        assert differs == experiment.is_seeded(n) == ("2,000 samples" in said) == (n > 2000)
