"""The LLVM code of `lanes.fma`, which is a·b + c with one rounding, also for a CPU that lacks it.

There LLVM would call the C library for each lane, which takes a hundred times as long as the
instruction. Rounding twice would be fast, but then the digits would depend on the CPU. So the
exact result is put together from plain sums and products, after Boldo and Melquiond, "Emulation
of FMA and correctly rounded sums: proved algorithms using rounding to odd".
"""

import math
from functools import cache, partial
from typing import Any

from llvmlite import binding, ir

from cmeans.engine.jit import vectors
from cmeans.engine.jit.internals import target_cpu

_PROBE = """
define double @probe(double %a, double %b, double %c) {
  %result = call double @llvm.fmuladd.f64(double %a, double %b, double %c)
  ret double %result
}
declare double @llvm.fmuladd.f64(double, double, double)
"""
_SPLITTER = 2.0**27 + 1
_TINY = 2.0**-900  # far enough below this, the rounding error of a product underflows


@cache
def cpu_has_fma() -> bool:
    """Whether LLVM uses the instruction (vfmadd, or fmadd on Arm) for the CPU in question."""
    triple, name, features = target_cpu()
    machine = binding.Target.from_triple(triple).create_target_machine(name, features)
    return "fmadd" in machine.emit_assembly(binding.parse_assembly(_PROBE))


def fma(*kinds: Any) -> Any:
    if cpu_has_fma():
        return vectors.builtin("fma", *kinds)
    if vectors.SINGLES in kinds:
        return vectors.each(lambda builder, a, b, c: builder.fadd(builder.fmul(a, b), c), *kinds)
    return vectors.each(_emulate, *kinds)


def _like(value: Any, element: Any) -> Any:
    """The type that has as many lanes as `value`, of another element."""
    return ir.VectorType(element, value.type.count) if hasattr(value.type, "count") else element


def _halves(builder: Any, a: Any) -> tuple[Any, Any]:
    """Two numbers of 26 bits that add up to a (Veltkamp). Products of such numbers are exact."""
    scaled = builder.fmul(a, a.type(_SPLITTER))
    high = builder.fsub(scaled, builder.fsub(scaled, a))
    return high, builder.fsub(a, high)


def _exact_product(builder: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """a·b, and exactly what rounding cut from it (Dekker)."""
    (a_high, a_low), (b_high, b_low) = _halves(builder, a), _halves(builder, b)
    product = builder.fmul(a, b)
    cut = builder.fsub(builder.fmul(a_high, b_high), product)
    for pair in ((a_high, b_low), (a_low, b_high), (a_low, b_low)):
        cut = builder.fadd(cut, builder.fmul(*pair))
    return product, cut


def _exact_sum(builder: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """a + b, and exactly what rounding cut from it (Knuth)."""
    rounded = builder.fadd(a, b)
    part = builder.fsub(rounded, a)
    return rounded, builder.fadd(
        builder.fsub(a, builder.fsub(rounded, part)), builder.fsub(b, part)
    )


def _odd_sum(builder: Any, a: Any, b: Any) -> Any:
    """a + b, or else its neighbor whose last bit is 1. That cannot be taken for a tie later."""
    rounded, cut = _exact_sum(builder, a, b)
    whole = _like(a, ir.IntType(64))
    bits, cut_bits = builder.bitcast(rounded, whole), builder.bitcast(cut, whole)
    inexact = builder.zext(builder.fcmp_unordered("!=", cut, a.type(0.0)), whole)
    away_from_zero = builder.and_(builder.lshr(builder.xor(bits, cut_bits), whole(63)), inexact)
    return builder.bitcast(builder.or_(builder.sub(bits, away_from_zero), inexact), a.type)


def _from_library(module: Any, number: Any) -> Any:
    """A function of its own, or LLVM would think it cheap, and call it before it is needed."""
    name = f"rare_fma_{getattr(number, 'count', 1)}"
    if name not in module.globals:
        function = ir.Function(module, ir.FunctionType(number, [number] * 3), name)
        function.linkage = "linkonce_odr"
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret(vectors.call_builtin("fma", builder, *function.args))
    return module.globals[name]


def _emulate(builder: Any, a: Any, b: Any, c: Any) -> Any:
    product, product_cut = _exact_product(builder, a, b)
    rounded, sum_cut = _exact_sum(builder, product, c)
    rest, number = _odd_sum(builder, sum_cut, product_cut), a.type
    result = builder.fsub(rounded, builder.fsub(number(0.0), rest))  # adding would lose a −0

    # Where something overflowed or may have underflowed, the C library has the last word.
    size = partial(vectors.call_builtin, "fabs", builder)
    wrong = builder.fcmp_ordered("<", builder.fadd(size(product), size(c)), number(_TINY))
    for factor in (a, b):
        wrong = builder.and_(wrong, builder.fcmp_unordered("!=", factor, number(0.0)))
    wrong = builder.or_(wrong, builder.fcmp_unordered(">=", size(result), number(math.inf)))
    mask, usual = builder.bitcast(wrong, ir.IntType(getattr(number, "count", 1))), builder.block
    with builder.if_then(builder.icmp_unsigned("!=", mask, mask.type(0)), likely=False):
        exact, rare = builder.call(_from_library(builder.module, number), [a, b, c]), builder.block
    chosen = builder.phi(number)
    chosen.add_incoming(result, usual)
    chosen.add_incoming(exact, rare)
    return chosen
