"""Runs a job on a whole array, or along its axes."""

import math
from typing import Any

import numpy

from . import _binding
from ._jobs import EXACT, Job, Output, input_of, output_of, with_initial
from ._shapes import (
    MOST_DIMENSIONS,
    Axes,
    Shape,
    broadcast_strides,
    is_contiguous,
    names_a_lone_item,
    one_axis,
    reduction_of,
    with_reduced_axes,
)
from ._views import View


def _of_parts(strides: Shape) -> Shape:
    return (*(2 * stride for stride in strides), 1)


def _prepare_along(
    job: Job,
    axes: int,
    shape: Shape,
    strides: Shape,
    out_strides: Shape | None,
    second: View | None,
) -> object:
    if len(shape) + job.is_complex > MOST_DIMENSIONS:
        most = MOST_DIMENSIONS - job.is_complex
        raise ValueError(f"`a` has {len(shape)} dimensions; reshape it to {most} or fewer")
    if job.is_complex:
        shape, strides = (*shape, 2), _of_parts(strides)
        out_strides = None if out_strides is None else _of_parts(out_strides)
    address = second.address if second else None
    seconds = broadcast_strides(second.shape, second.strides, shape) if second else None
    return _binding.prepare_along_axes(
        job.what, axes, shape, strides, out_strides, address, seconds
    )


def _run(x: View, output: Output, prepared: object) -> Any:
    _binding.launch(prepared, x.device, x.stream, x.address, output.address)
    # If `x` is a copy, nobody looks at it again.
    if output.allocator:
        x.launch = output.allocator, prepared
    return x.finish(output.result)


def _inputs(job: Job, x: View, second: View | None) -> tuple[View, Shape, Shape, View | None]:
    x, shape, strides = input_of(job, x)
    if not second:
        return x, shape, strides, None
    both = numpy.broadcast_shapes(shape, second.shape)
    return x, both, broadcast_strides(shape, strides, both), second.converted(job.item)


def reduce_axes(
    job: Job, x: View, axis: Axes, out: Any, keepdims: bool, second: View | None = None
) -> Any:
    x, shape, strides, second = _inputs(job, x, second)
    reduction = reduction_of(shape, axis, keepdims)
    if reduction.length == 0 and job.needs_items:
        raise ValueError(f"{job.name} of no items has no result")
    is_exact = job.what[4] & EXACT
    if is_exact and not reduction.is_whole:
        raise ValueError("`exact` is for a sum of the whole array; leave `axis` out")
    if is_exact:
        x = x.contiguous()

    output = output_of(job, x, reduction.result, out)
    job = with_initial(job, x, reduction.result, output.strides)
    # A named axis takes the kernels of rows even if it is the only one, and so has a row's bits.
    is_flat = axis is None and not job.is_complex and job.initial is None
    if is_exact or (is_flat and is_contiguous(shape, strides)):
        return _run(x, output, _binding.prepare_flat(job.what, reduction.length))
    out_strides = output.strides
    if out_strides is not None and not keepdims:
        out_strides = with_reduced_axes(out_strides, reduction.axes)
    prepared = _prepare_along(job, reduction.axes, shape, strides, out_strides, second)
    return _run(x, output, prepared)


def scan_axis(job: Job, x: View, axis: int | None, out: Any, second: View | None = None) -> Any:
    x, shape, strides, second = _inputs(job, x, second)
    if axis is not None and not second and names_a_lone_item(axis, len(shape)):
        axis = None
    if axis is None and len(shape) != 1:
        x, shape, strides = x.contiguous(), (math.prod(shape),), (1,)
    axes = 1 if axis is None else 1 << one_axis(axis, len(shape))

    output = output_of(job, x, shape, out)
    lines = tuple(extent for d, extent in enumerate(shape) if not axes >> d & 1)
    job = with_initial(job, x, lines, output.strides)
    if axis is None and not job.is_complex and strides == (1,) and output.strides in (None, (1,)):
        return _run(x, output, _binding.prepare_flat(job.what, shape[0]))
    prepared = _prepare_along(job, axes, shape, strides, output.strides, second)
    return _run(x, output, prepared)
