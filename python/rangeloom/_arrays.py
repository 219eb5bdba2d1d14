"""Where an array lives, and how to make more of its kind. Neither PyTorch nor CuPy is ever imported here."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any
"""An array of NumPy, PyTorch or CuPy. Results are of the kind that went in."""


class Place:
    """NumPy's arrays, on the host."""

    name = "NumPy"
    gpu: int | None = None
    stream: Any = None  # the framework's current one, on a GPU
    stream_handle = 0

    def empty(self, shape: Sequence[int], dtype: str) -> Array:
        return np.empty(shape, dtype)

    def from_host(self, array: Array) -> Array:
        return array

    def marks_of(self, scans: list[Any]) -> list[Any]:
        """Cheap values that change when arrays of this kind are overwritten or transformed."""
        return [_sample_of(scan) for scan in scans if isinstance(scan, np.ndarray)]


def _sample_of(points: NDArray[Any]) -> bytes:
    return points[:: len(points) // 64 + 1].tobytes() if points.ndim == 2 else b""


class TorchPlace(Place):
    name = "PyTorch"

    def __init__(self, torch: Any, device: Any) -> None:
        self._torch = torch
        self._device = device
        kind = device.type
        if kind == "cuda":
            self.gpu = device.index
            self.stream = torch.cuda.current_stream(self.gpu)
            self.stream_handle = self.stream.cuda_stream
        elif kind != "cpu":
            raise TypeError(f"a tensor must be on the CPU or a CUDA GPU, not on {device}")

    def empty(self, shape: Sequence[int], dtype: str) -> Array:
        return self._torch.empty(*shape, dtype=getattr(self._torch, dtype), device=self._device)

    def from_host(self, array: Array) -> Array:
        return self._torch.from_numpy(array).to(self._device)

    def marks_of(self, scans: list[Any]) -> list[Any]:
        try:
            if self.gpu is None:
                return [_sample_of(scan.detach().numpy()) for scan in scans]
            return [scan._version for scan in scans]  # which counts the changes in place
        except (
            RuntimeError,
            TypeError,
        ):  # inference mode does not count, and a wrong tensor is refused later
            return []


class CupyPlace(Place):
    name = "CuPy"

    def __init__(self, cupy: Any, device: Any) -> None:
        self._cupy = cupy
        self._device = device
        self.gpu = device.id
        self.stream = cupy.cuda.get_current_stream(self.gpu)
        self.stream_handle = self.stream.ptr

    def empty(self, shape: Sequence[int], dtype: str) -> Array:
        with self._device:
            return self._cupy.empty(shape, dtype)

    def from_host(self, array: Array) -> Array:
        with self._device:
            return self._cupy.asarray(array)


HOST = Place()


def place_of(array: object) -> Place:
    """Anything but a tensor of PyTorch or CuPy counts as NumPy's."""
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return TorchPlace(torch, array.device)
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return CupyPlace(cupy, array.device)
    return HOST


def to_host(array: Array) -> NDArray[Any]:
    """Waits for an array that is on a GPU, and copies it."""
    place = place_of(array)
    if isinstance(place, TorchPlace):
        array = array.detach().cpu()
    return np.asarray(array.get() if isinstance(place, CupyPlace) else array)


def readable(array: Array) -> Array:
    """The array itself, unless DLPack cannot describe it: a list, or packed or big-endian numbers."""
    if isinstance(array, list | tuple):
        array = np.asarray(array)
    if type(array).__name__ == "MaskedArray" and array.dtype.kind == "f":  # what is masked is no return
        array = array.filled(np.nan)
    if isinstance(array, np.ndarray) and array.dtype.kind in "fiu":
        if not array.dtype.isnative or not array.flags.aligned:
            return array.astype(array.dtype.newbyteorder("="), order="C")
    return array
