"""A CPU without the fused multiply-add gives the same digits, without the C library's slow help.

Only a few small kernels are compiled for such a CPU, in a process of their own.
"""

import ctypes
import os
import pickle
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from llvmlite import binding

from cmeans.engine.algorithms.fuzzy import memberships
from cmeans.engine.jit import Floats, Singles, Struct, kernel
from cmeans.engine.jit.fused import cpu_has_fma
from cmeans.engine.jit.lanes import WIDTH, fma, load, store, total
from cmeans.engine.record.track import Model
from tests.engine.test_intrinsics import awkward

COUNT = 40 * WIDTH
pytestmark = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"), reason="only an x86 CPU can lack it"
)


class Operands(Struct):
    values: Floats  # all a, then all b, then all c
    singles: Singles
    by_lanes: Floats
    one_by_one: Floats


@kernel
def multiply_and_add(given):
    v = given.values
    for i in range(0, COUNT, WIDTH):
        store(given.by_lanes, i, fma(load(v, i), load(v, COUNT + i), load(v, 2 * COUNT + i)))
    for i in range(COUNT):
        given.one_by_one[i] = fma(v[i], v[COUNT + i], v[2 * COUNT + i])
    return total(fma(load(given.singles, 0), 2, 1))


def computed(values):
    given = Operands(values=values, singles=np.ones(2 * WIDTH, np.float32))
    given.reserve(np.zeros, by_lanes=COUNT, one_by_one=COUNT)
    assert multiply_and_add(given) == 3 * 2 * WIDTH
    return given.by_lanes.copy(), given.one_by_one.copy()


@np.errstate(all="ignore")
def cases():
    rng = np.random.default_rng(0)
    sign, gap = rng.choice([-1, 1], (2, COUNT)), 2.0 ** -rng.integers(27, 50, COUNT)
    a, b = rng.normal(size=(2, COUNT))
    ordinary = {
        "random": rng.normal(size=3 * COUNT) * 2.0 ** rng.integers(-30, 30, 3 * COUNT),
        "canceling": np.r_[a, b, -a * b],
        "zeros": rng.choice([0.0, -0.0, 1.0, -1.0], 3 * COUNT),
        # a·b is just short of half the last digit of c, so a second rounding would see a tie.
        "near ties": np.r_[
            sign[0] * 2.0**-53 * (1 + gap), 1 - gap, sign[1] * (1 + rng.random(COUNT))
        ],
    }
    tiny = {"underflowing": np.r_[a * 1e-150, b * 1e-155, -(a * 1e-150) * (b * 1e-155)]}
    return ordinary, tiny | {seed: awkward(rng, np.float64, COUNT) for seed in range(4)}


def shares():
    X = np.random.default_rng(0).normal(size=(30, 5))
    return memberships(X, Model(X[:3]), {"m": 1.6})


def results_and_library_calls():
    calls = []

    def library(a, b, c):
        calls.append(1)
        return fma(a, b, c)

    kinds = {"fma": ctypes.c_double, "fmaf": ctypes.c_float}
    stand_ins = {name: ctypes.CFUNCTYPE(*[kind] * 4)(library) for name, kind in kinds.items()}
    for name, function in stand_ins.items():
        binding.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
    ordinary, extreme = cases()
    results = {name: computed(values) for name, values in ordinary.items()} | {"shares": shares()}
    ordinary_calls = len(calls)
    results |= {name: computed(values) for name, values in extreme.items()}
    return cpu_has_fma(), results, ordinary_calls, len(calls)


@pytest.fixture(scope="module")
def on_an_old_cpu():
    code = (
        f"import pickle, sys; from {__name__} import results_and_library_calls as work;"
        "pickle.dump(work(), sys.stdout.buffer)"
    )
    cpu = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "", "NUMBA_DISABLE_JIT": "0"}
    command, root = [sys.executable, "-W", "ignore", "-c", code], Path(__file__).parents[2]
    return pickle.loads(subprocess.check_output(command, cwd=root, env=os.environ | cpu))


def bits(values):
    return np.where(np.isnan(values), np.nan, values).view(np.int64)


@np.errstate(all="ignore")
def test_the_digits_are_those_of_exact_fractions(on_an_old_cpu):
    _, results, _, _ = on_an_old_cpu
    ordinary, extreme = cases()
    for name, values in (ordinary | extreme).items():
        for found in results[name]:
            np.testing.assert_equal(bits(found), bits(fma(*values.reshape(3, -1))), str(name))
    np.testing.assert_equal(results["shares"], shares())


def test_only_extreme_values_go_to_the_library(on_an_old_cpu):
    has_fma, _, ordinary_calls, all_calls = on_an_old_cpu
    assert not has_fma
    assert ordinary_calls == 0 < all_calls


@pytest.mark.parametrize(("cpu", "has_fma"), [("haswell", True), ("sandybridge", False)])
def test_the_instruction_is_used_where_there_is_one(cpu, has_fma, monkeypatch):
    target = binding.get_process_triple(), cpu, ""
    monkeypatch.setattr("cmeans.engine.jit.fused.target_cpu", lambda: target)
    assert cpu_has_fma.__wrapped__() == has_fma
