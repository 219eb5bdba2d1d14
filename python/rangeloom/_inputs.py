"""The scans and options of one projection, and the projector that suits them."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rangeloom import _core
from rangeloom._arrays import HOST, Array, Place, place_of, readable, to_host
from rangeloom._cloud import Cloud, as_scan
from rangeloom._errors import UsageError
from rangeloom._models import Sensor, as_sensor, native_options
from rangeloom._options import SensorLike
from rangeloom._poses import Poses

_MOST_KEPT = 16  # of each thread's projectors, and of its contexts


class Projector(NamedTuple):
    native: _core.Projector
    sensor: Sensor


class _Cache(threading.local):
    """One thread at a time may use a context, so each thread has its own, for each GPU and stream."""

    def __init__(self) -> None:
        self.contexts: dict[Any, tuple[_core.Context, Any]] = {}
        self.projectors: dict[Any, tuple[Projector | None, Any]] = {}


_cache = _Cache()
# A child cannot use its parent's CUDA.
os.register_at_fork(after_in_child=lambda: vars(_cache).update(contexts={}, projectors={}))


def _keep(cache: dict[Any, tuple[Any, Any]], key: Any, value: Any, place: Place) -> None:
    """As the last to be dropped."""
    if len(cache) >= _MOST_KEPT:
        del cache[next(iter(cache))]
    cache[key] = value, place.stream  # while a stream is alive, no other can get its handle


def uses_cuda(place: Place, backend: str) -> bool:
    """Points are projected where they are, unless those on the host are sent to the GPU."""
    if backend not in ("auto", "cpu", "cuda"):
        raise UsageError(f"backend takes one of auto, cuda, cpu, not {backend!r}")
    if backend == "cpu" and place.gpu is not None:
        raise UsageError("backend='cpu' needs points on the host, and these are on a GPU")
    return place.gpu is not None or backend == "cuda"


def context_for(place: Place, on_cuda: bool) -> _core.Context:
    key = on_cuda, place.gpu, place.stream_handle
    if key not in _cache.contexts:
        made = _core.Context.cuda(place.stream_handle, place.gpu) if on_cuda else _core.Context.cpu()
        _keep(_cache.contexts, key, made, place)
    return _cache.contexts[key][0]


def given_projector(
    place: Place, on_cuda: bool, sensor: Sensor | None, options: Mapping[str, Any], finds_rings: bool
) -> Projector | None:
    """None where the options leave something to fit to the scans."""
    key = (
        sensor and sensor._key,
        repr(options) if options else "",
        on_cuda,
        place.gpu,
        place.stream_handle,
        finds_rings,
    )
    projectors = _cache.projectors
    if (known := projectors.pop(key, None)) is not None:
        projectors[key] = known  # the most recently used is last
        return known[0]
    keywords = native_options({**options, "sensor": sensor})
    native = _core.Projector.given(context_for(place, on_cuda), keywords, finds_rings)
    projector = None if native is None else Projector(native, Sensor._of(native.sensor()))
    _keep(projectors, key, projector, place)
    return projector


def scans_and_place(scans: list[Any]) -> tuple[list[Any], Place]:
    """Arrays that the library can read in place, or Clouds; and the kind that the results are to be of."""
    place = place_of(scans[0])
    if place is not HOST and len(set(map(type, scans))) == 1:
        return scans, place
    for number, scan in enumerate(scans):
        if (other := place_of(scan)).name != place.name:
            raise TypeError(
                f"scans[{number}] must be of {place.name}, like the first scan, not of {other.name}"
            )
    return [as_scan(scan) for scan in scans], place


def list_of_scans(scans: Iterable[Any]) -> list[Any]:
    if not isinstance(scans, list):
        is_one = isinstance(scans, str | os.PathLike | Cloud) or getattr(scans, "ndim", 3) != 3
        if is_one or not isinstance(scans, Iterable):
            raise TypeError("scans must be a list of scans, or an array of the shape (B, N, 3) or wider")
    listed = list(scans)
    if not listed:
        raise UsageError("scans is empty; it needs at least one")
    return listed


class Inputs:
    """It refers to the caller's arrays, and a result keeps it for whatever is asked of it later."""

    def __init__(
        self,
        scans: list[Any],
        name: str,
        fields: Mapping[str, Iterable[Array]],
        poses: Poses | None,
        sensor: SensorLike | None,
        options: Mapping[str, Any],
        find_rings: bool | None,
        on_cuda: bool,
        place: Place,
    ) -> None:
        self.scans = scans
        self.name = name  # of the argument, for messages
        self.fields = {field: [readable(array) for array in arrays] for field, arrays in fields.items()}
        self.poses = poses
        self.sensor = None if sensor is None else as_sensor(sensor)
        self.options = options
        self.find_rings = find_rings
        # Without the search there is nothing on the host that a GPU would do sooner.
        self.on_cuda = on_cuda and (place.gpu is not None or find_rings is not False)
        self._marks = place.marks_of(scans)

    def require_unchanged(self) -> None:
        if self.place().marks_of(self.scans) != self._marks:
            raise UsageError(
                "the points were changed after the projection; project them again, or give it a copy"
            )

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        return vars(self), self.place().marks_of(self.scans) == self._marks

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        """A copy of a tensor has other marks."""
        vars(self).update(state[0])
        self._marks = self.place().marks_of(self.scans) if state[1] else [None]

    def place(self) -> Place:
        """With the stream that is current now."""
        return place_of(self.scans[0])

    def lengths(self) -> list[int]:
        return [len(scan) for scan in self.scans]

    def keywords(self) -> dict[str, Any]:
        return native_options({**self.options, "sensor": self.sensor})

    def native(self, place: Place) -> _core.Scans:
        """For a projector at that place: where the scans are, or the host."""
        scans, fields = self.scans, self.fields
        if place.gpu is None and self.place().gpu is not None:
            scans = [to_host(scan) for scan in scans]
            fields = {name: [to_host(array) for array in arrays] for name, arrays in fields.items()}
        elif place is HOST:
            scans = [scan._native if isinstance(scan, Cloud) else scan for scan in scans]
        return _core.Scans(scans, fields, self.poses, place.gpu, self.name)

    def in_place_projector(self, place: Place) -> Projector | None:
        """None if the scans have to be seen on the host first."""
        if place.gpu is None:
            return given_projector(
                place, self.on_cuda, self.sensor, self.options, self.find_rings is not False
            )
        projector = (
            None if self.find_rings else given_projector(place, True, self.sensor, self.options, False)
        )
        if self.find_rings is None:  # settled now, for whatever is asked of the result later
            self.find_rings = projector is None
        return projector

    def prepared(self, place: Place) -> tuple[Projector, _core.Scans, Place]:
        """A projector, the scans for it, and the place where it works."""
        if (projector := self.in_place_projector(place)) is not None:
            return projector, self.native(place), place
        scans = self.native(HOST)
        native = _core.Projector.fitted(
            self.host_context(), self.keywords(), self.find_rings is not False, scans
        )
        return Projector(native, Sensor._of(native.sensor())), scans, HOST

    def host_context(self) -> _core.Context:
        """Scans that were copied from a GPU stay on the host."""
        return context_for(HOST, self.on_cuda and self.place().gpu is None)
