"""What the results of a projection share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from rangeloom import _core
from rangeloom._arrays import HOST, Array, Place, place_of, readable, to_host
from rangeloom._errors import UsageError
from rangeloom._inputs import Inputs
from rangeloom._models import Sensor, native_options
from rangeloom._options import Colormap


@dataclass(frozen=True, eq=False)
class Counts(Mapping[str, int]):
    """What became of the points. Each is counted once. It is a dict of these four too.

    >>> counts = Counts(kept=90, hidden=6, outside=3, invalid=1)
    >>> counts.points, counts["kept"]
    (100, 90)
    """

    kept: int
    """It owns a pixel."""
    hidden: int
    """It lies behind another."""
    outside: int
    """It is out of view, or past the range limits."""
    invalid: int
    """It is no return: not finite, or at the sensor."""

    @property
    def points(self) -> int:
        return self.kept + self.hidden + self.outside + self.invalid

    def __getitem__(self, name: str) -> int:
        return self.points if name == "points" else int(vars(self)[name])

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))


class Picture:
    """A PNG, which a notebook shows."""

    def __init__(self, ranges: Array, colormap: Colormap, limits: tuple[float, float] | None) -> None:
        values = np.ascontiguousarray(to_host(ranges), np.float32)
        self.png: bytes = _core.picture(values, values.shape[-1], {"colormap": colormap, "limits": limits})

    def _repr_png_(self) -> bytes:
        return self.png


class Projected:
    """Arrays that a GPU may still be filling."""

    index: Array
    sensor: Sensor
    _counts_and_pixels: Array  # of int32: four rows with each image's counts as int64, and then any pixels
    _images = 1
    _stream: Any = None

    def __init__(self, arrays: dict[str, Any], sensor: Sensor, made_at: Place, wanted_at: Place) -> None:
        if made_at is not wanted_at:
            arrays = {name: wanted_at.from_host(array) for name, array in arrays.items()}
        self.__dict__ = arrays
        self.sensor, self._stream = sensor, wanted_at.stream

    def _pixels(self) -> Array:
        return self._counts_and_pixels[4 * self._images :]

    @property
    def mask(self) -> Array:
        """True where a pixel holds a point."""
        return self.index >= 0

    def _wait(self) -> None:
        if self._stream is not None:
            self._stream.synchronize()

    @cached_property
    def _all_counts(self) -> list[Counts]:
        self._wait()
        rows = to_host(self._counts_and_pixels[: 4 * self._images]).view(np.int64).reshape(-1, 4)
        return [Counts(*row) for row in rows.tolist()]

    def __getstate__(self) -> dict[str, Any]:
        self._wait()
        return {name: value for name, value in vars(self).items() if name not in ("_stream", "_native")}


def split_by_scan(values: Array, lengths: list[int]) -> list[Array]:
    return [values[end - length : end] for end, length in zip(accumulate(lengths), lengths, strict=True)]


def flat_classes(predictions: Array, shape: tuple[int, ...]) -> Array:
    predictions = readable(predictions)
    given = getattr(predictions, "shape", None)
    if given is None:
        raise TypeError(f"predictions must be an array, not {type(predictions).__name__}")
    if tuple(given) != shape:
        raise UsageError(
            f"predictions must have the shape {shape}, with a class for each pixel, not {tuple(given)}"
            + ("; take the argmax of scores first" if len(given) > len(shape) else "")
        )
    return predictions.reshape(-1)


def vote(inputs: Inputs, classes: Array, options: Mapping[str, Any]) -> list[Array]:
    """On the device of the classes. Scans on the host take them there and back."""
    inputs.require_unchanged()
    place, wanted_at = inputs.place(), place_of(classes)
    projector, scans, works_at = inputs.prepared(place)
    if works_at.gpu is None:
        classes = to_host(classes)
        labels = projector.native.label_points(scans, classes, native_options(options), HOST.empty)
        return split_by_scan(wanted_at.from_host(labels), inputs.lengths())
    labels = projector.native.label_points(scans, classes, native_options(options), works_at.empty)
    return split_by_scan(labels, inputs.lengths())
