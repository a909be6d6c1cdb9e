"""Each intrinsic's Python body against its machine code, on awkward values."""

import re
from pathlib import Path

import numpy as np
import pytest

from cmeans.engine import jit
from cmeans.engine.jit import (
    Callback,
    Floats,
    Ints,
    LaneRow,
    SingleLaneRow,
    Singles,
    Struct,
    call_python,
    helper,
    kernel,
    lanes_in,
    listed,
)
from cmeans.engine.jit.fused import cpu_has_fma
from cmeans.engine.jit.lanes import (
    WIDE,
    WIDTH,
    doubles,
    fma,
    gather,
    greater,
    least,
    less_mask,
    lesser,
    load,
    magnitude,
    most,
    numbers_in,
    prefetch,
    root,
    singles,
    store,
    total,
    where_less,
    zeros_for,
)
from cmeans.engine.jit.powers import _exponent, _mantissa, _two_to, power


class Bench(Struct):
    doubles: Floats
    singles: Singles
    whole: Ints
    shares: Floats  # from 0 to 1
    exponent: float
    callback: Callback
    out_doubles: LaneRow
    out_singles: SingleLaneRow
    out: Floats


@helper
def arithmetic(values, width, out, spread):
    a, b, c = load(values, 0), load(values, width), load(values, 2 * width)
    out[0], out[1], out[2] = fma(a, b, c), root(a), magnitude(a)
    out[3], out[4], out[5] = lesser(a, b), greater(a, b), where_less(a, b, c, 0.1)
    out[6], out[7] = spread(least(a)), spread(most(a))
    out[8], out[9] = spread(total(a)), spread(less_mask(a, b))
    out[10], out[11] = fma(a, 0.1, 3) + zeros_for(out), (a + b) * c / (0.3 - a)
    numbers_in(out, 12)[3] = values[1]


def everything(bench):
    d, out = bench.doubles, bench.out
    arithmetic(d, WIDTH, bench.out_doubles, doubles)
    arithmetic(bench.singles, WIDE, bench.out_singles, singles)
    bench.out_singles[13] = load(bench.whole, 1)
    store(numbers_in(bench.out_singles, 14), 5, load(d, 3))
    shares = load(bench.shares, 0)
    normal = greater(shares, 1e-300)
    bench.out_doubles[13], bench.out_doubles[14] = _exponent(normal), _mantissa(normal)
    bench.out_doubles[15] = _two_to(_exponent(normal) + 1.5 * 2.0**52)
    bench.out_doubles[16] = power(shares, bench.exponent)
    bench.out_doubles[17] = gather((d, d, bench.shares, d, d, d, d, bench.shares), 2)
    prefetch(d, 0)
    out[0], out[1], out[2] = fma(d[0], d[8], d[16]), root(bench.singles[0]), lesser(d[0], 1)
    for index in listed(bench.whole, abs(bench.whole[0]) % 5):
        out[3] = 3 * out[3] + index
    for lane in lanes_in(abs(bench.whole[1])):
        out[4] = 3 * out[4] + lane
    out[5], out[6] = len(listed(bench.whole, 3)), call_python(bench.callback)


compiled = kernel(everything)


def awkward(rng, kind, count):
    """Three sets of lanes. The third is often close to minus the product of the others."""
    info = np.finfo(kind)
    special = [0.0, 1.0, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal, 1 + info.eps]
    values = rng.normal(size=3 * count) * 2.0 ** rng.integers(-1, 2, 3 * count)
    values *= rng.choice([1, 1, info.max**0.5, info.tiny**0.5])
    values = np.where(rng.random(3 * count) < 0.06, rng.choice(special, 3 * count), values)
    a, b, c = (values * rng.choice([-1, 1], 3 * count)).astype(kind).reshape(3, count)
    return np.concatenate([a, b, np.where(rng.random(count) < 0.3, -a * b, c)])


def outputs(function, **inputs):
    bench = Bench(**inputs)
    bench.reserve(np.zeros, out_doubles=18, out_singles=15, out=7)
    function(bench)
    return bench.out_doubles, bench.out_singles, bench.out


def inputs_for(seed):
    rng = np.random.default_rng(seed)
    shares = rng.random(WIDTH) ** rng.choice([1, 40, 900])
    shares[:3] = 0, 1, np.nextafter(0.5**0.5, seed % 2)
    return {
        "doubles": awkward(rng, np.float64, WIDTH),
        "singles": awkward(rng, np.float32, WIDE),
        "whole": rng.integers(-(2**16), 2**16, WIDE + 1, np.int32),
        "shares": shares,
        "exponent": float(rng.choice([1, 0.001, 0.6, 2.5, 1000])),
        "callback": lambda: seed % 2 == 0,
    }


@np.errstate(all="ignore")
def test_the_python_bodies_give_what_the_machine_code_gives():
    for seed in range(300):
        inputs = inputs_for(seed)
        np.testing.assert_equal(outputs(everything, **inputs), outputs(compiled, **inputs))


@pytest.mark.skipif(not cpu_has_fma(), reason="float32 lanes are then rounded twice")
@np.errstate(all="ignore")
def test_fma_rounds_once_where_rounding_twice_would_differ():
    inputs, a, c = inputs_for(0), np.float32(1 + 2**-12), np.float32(2**-80)
    inputs["singles"] = np.repeat([a, a, c], WIDE)  # a² lies halfway between two float32
    for function in (everything, compiled):
        assert outputs(function, **inputs)[1][0][0] == np.float32(1 + 2**-11 + 2**-23)


@pytest.mark.parametrize("function", [everything, compiled])
@np.errstate(all="ignore")
def test_what_a_callback_raises_leaves_the_kernel(function):
    with pytest.raises(ZeroDivisionError):
        outputs(function, **inputs_for(0) | {"callback": lambda: 1 // 0})


def test_a_struct_shows_its_fields_and_is_not_changed_by_that():
    class Whole(Struct):
        size: int
        given: Ints
        room: Floats
        absent: Floats
        callback: Callback
        part: Bench

    whole = Whole(size=2, given=np.array([4, 5], np.int32))
    whole.reserve(np.zeros, room=1)
    fields = "size=2, given=[4, 5], room=[0.], absent=<not set>, callback=<not set>, part=Bench(…),"
    assert " ".join(repr(whole).split()) == f"Whole( {fields} )"
    whole.reserve(np.zeros, room=3)
    assert len(whole.room) == 3


def test_no_intrinsic_is_left_out():
    sources = [path.read_text("utf-8") for path in Path(jit.__file__).parents[1].rglob("*.py")]
    names = set(re.findall(r"(?m)^@intrinsic\(.*\ndef (\w+)", "\n".join(sources)))
    used = {*everything.__code__.co_names, *arithmetic.__code__.co_names}
    assert len(names) > 20
    assert names <= used
