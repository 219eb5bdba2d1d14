"""A map, seen from many poses."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from rangeloom import _core
from rangeloom._arrays import Array, place_of
from rangeloom._cloud import Cloud, PointsLike, as_scan
from rangeloom._errors import UsageError
from rangeloom._inputs import Projector, context_for, given_projector, uses_cuda
from rangeloom._models import Sensor, as_sensor, native_options
from rangeloom._options import Backend, PathLike, SensorLike, ViewOptions
from rangeloom._poses import Poses, as_poses
from rangeloom._results import Counts, Projected
from rangeloom._sequence import read_poses

if TYPE_CHECKING:
    from typing_extensions import Unpack

Extra = Literal["xyz", "intensity", "normals"]


class Views(Projected):
    """A map's images from P poses, as `Map.project` returns them. It pickles."""

    range: Array
    """P x H x W of float32, in metres; -1 where empty."""
    index: Array
    """P x H x W of int32: the place of each pixel's point in the map; -1 where empty."""
    xyz: Array | None = None
    """P x H x W x 3 in each sensor's frame, if it is among the `extras`; NaN where empty."""
    intensity: Array | None = None
    """P x H x W, likewise."""
    normals: Array | None = None
    """P x H x W x 3, likewise."""

    @property
    def counts(self) -> list[Counts]:
        """What became of the points in each view. On a GPU, reading this waits for them."""
        return self._all_counts

    def __len__(self) -> int:
        return len(self.range)

    def __repr__(self) -> str:
        return f"<Views {' x '.join(map(str, self.range.shape))}>"


class Map:
    """A copy of a cloud in a spatial index, so that a view reads only the points that it may see.

    It stays on the device of `points`, unless `backend="cuda"` sends a cloud on the host to the GPU. Making
    one waits for the index. One that was made from points on the host pickles.

    >>> import numpy as np
    >>> poses = np.stack([np.eye(4)] * 3)
    >>> poses[:, 0, 3] = 0, 1, 2
    >>> views = Map(np.array([[10.0, 0, 0.1]])).project(poses, sensor="vlp16")
    >>> views.range.shape, views.range.max(axis=(1, 2)).round()
    ((3, 16, 1800), array([10.,  9.,  8.], dtype=float32))
    """

    def __init__(self, points: PointsLike, *, backend: Backend = "auto") -> None:
        place = place_of(points)
        self._backend = backend
        self._on_cuda = uses_cuda(place, backend)
        self._like = place.empty((0,), "float32")  # results are of its kind
        self._cloud = Cloud(points) if place.gpu is None else None
        source = as_scan(points) if self._cloud is None else self._cloud._native
        scans = _core.Scans([source], {}, None, place.gpu, "points")
        self._native = _core.Map.of(context_for(place, self._on_cuda), scans)

    def project(
        self,
        poses: ArrayLike | PathLike,
        sensor: SensorLike | None = None,
        *,
        extras: Iterable[Extra] = (),
        **options: Unpack[ViewOptions],
    ) -> Views:
        """An image from each pose, as `rangeloom project MAP --poses` gives.

        Args:
            poses: P x 4 x 4, from the sensor's frame to the map's; or a file. They are read on the host.
            sensor: As for `project`. With beams, each point takes the row of the nearest.
            extras: Which of xyz, intensity and normals to make, besides the range and the index.
            **options: The command's, such as `max_range`.
        """
        wanted = {extras} if isinstance(extras, str) else set(extras)
        if unknown := wanted - {"xyz", "intensity", "normals"}:
            raise UsageError(f"extras takes xyz, intensity and normals, not {unknown.pop()!r}")
        rows = as_poses(read_poses(poses) if isinstance(poses, str | os.PathLike) else poses)
        place = place_of(self._like)
        projector = self._projector(None if sensor is None else as_sensor(sensor), options, rows)
        arrays = projector.native.views(self._native, rows, wanted, place.gpu is not None, place.empty)
        views = Views(arrays, projector.sensor, place, place)
        views._images = len(rows)
        return views

    def _projector(self, sensor: Sensor | None, options: ViewOptions, poses: Poses) -> Projector:
        place = place_of(self._like)
        projector = given_projector(place, self._on_cuda, sensor, options, False)
        if projector is None and sensor is None and self._cloud is not None:
            fitted = Sensor._of(_core.fit_to_map(self._cloud._native, poses, native_options(options)))
            projector = given_projector(place, self._on_cuda, fitted, {}, False)
        if projector is None:
            raise UsageError(
                "a map's views need a sensor of one layer that is not lossless; on a GPU it is not fitted, "
                "so give one, or width, height, fov_up and fov_down"
            )
        return projector

    def __len__(self) -> int:
        return len(self._native)

    def __getstate__(self) -> tuple[Any, ...]:
        if self._cloud is None:
            raise TypeError("a Map of points on a GPU does not pickle; make one in each process")
        return self._cloud, self._backend, self._like

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        cloud, backend, like = state
        vars(self).update(vars(Map(cloud, backend=backend)), _like=like)

    def __repr__(self) -> str:
        return f"<Map of {len(self):,} points, on the {'GPU' if self._on_cuda else 'CPU'}>"
