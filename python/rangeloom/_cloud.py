"""Clouds on the host, and their files."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rangeloom import _core
from rangeloom._arrays import Array, place_of, readable, to_host
from rangeloom._errors import UsageError, warn_of
from rangeloom._options import PathLike
from rangeloom._poses import as_pose


class Cloud:
    """Points on the host, with their fields. It copies what it is given, never changes, and pickles.

    `points` is N x 3 or wider, or a structured array with x, y and z. The fourth column is `intensity`,
    and the next ones `value5`, `value6` and so on. `viewpoint` is the sensor's pose among the points.

    >>> cloud = Cloud(np.ones((5, 4), np.float32), fields={"ring": np.arange(5)})
    >>> cloud.xyz.shape, list(cloud.fields)
    ((5, 3), ['intensity', 'ring'])
    """

    notes: list[str]
    """What the reader of its file had to say, such as that labels were left out."""

    def __init__(
        self,
        points: PointsLike,
        fields: Mapping[str, Array] | None = None,
        viewpoint: ArrayLike | None = None,
    ) -> None:
        self._take(_native_cloud(points, fields or {}, {"viewpoint": viewpoint}))

    def _take(self, native: _core.Cloud) -> None:
        self._native = native
        self.notes = native.notes()

    @classmethod
    def _of(cls, native: _core.Cloud) -> Cloud:
        cloud = cls.__new__(cls)
        cloud._take(native)
        return cloud

    @cached_property
    def xyz(self) -> NDArray[np.floating[Any]]:
        """N x 3 and read-only. It is float32, or float64 for a map far from its origin; NaN is no return."""
        return np.asarray(self._native.xyz())

    @property
    def fields(self) -> Mapping[str, NDArray[Any]]:
        """All but x, y and z, each read-only and in the type that its file has."""
        return MappingProxyType(self._native.fields())

    @property
    def viewpoint(self) -> NDArray[np.float64] | None:
        """The sensor's 4x4 pose among the points, if it is not at their origin."""
        pose: NDArray[np.float64] | None = self._native.details()["viewpoint"]
        return pose

    def write(self, path: PathLike) -> None:
        """Writes a .pcd, .ply, .las or .bin. It warns of fields that the format has no place for."""
        warn_of(self._native.write(path))

    def __len__(self) -> int:
        return len(self._native)

    def __getstate__(self) -> tuple[Any, ...]:
        own = {name: value for name, value in vars(self).items() if name not in ("_native", "xyz")}
        return self.xyz, dict(self.fields), self._native.details(), own

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        xyz, fields, details, own = state
        self._native = _native_cloud(xyz, fields, details)
        vars(self).update(own)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} points, with the fields {list(self.fields)}>"


PointsLike: TypeAlias = "Array | Cloud | PathLike"


def _is_structured(points: object) -> bool:
    return isinstance(points, np.ndarray) and points.dtype.names is not None


def _split_records(records: NDArray[Any]) -> tuple[NDArray[Any], dict[str, Any]]:
    """As ROS's PointCloud2 is read into NumPy."""
    columns = {name: records.reshape(-1)[name] for name in records.dtype.names or ()}
    axes = [name for axis in "xyz" for name in columns if name.lower() == axis]
    if len(axes) != 3:
        raise UsageError(f"a structured array needs the fields x, y and z; this has {list(columns)}")
    xyz = np.stack([columns.pop(axis) for axis in axes], axis=-1)
    return xyz, {name: values for name, values in columns.items() if values.dtype.kind != "V"}


def _on_host(array: Array) -> Array:
    return readable(array if place_of(array).gpu is None else to_host(array))


def _native_cloud(points: PointsLike, fields: Mapping[str, Array], details: Mapping[str, Any]) -> _core.Cloud:
    if _is_structured(points):
        points, own = _split_records(np.asarray(points))
        fields = {**own, **fields}
    scan = as_scan(points)
    scans = _core.Scans(
        [scan._native if isinstance(scan, Cloud) else _on_host(scan)], {}, None, None, "points"
    )
    native_details = {
        name: as_pose(value, name) if name in ("viewpoint", "pose_in_world") and value is not None else value
        for name, value in details.items()
    }
    return _core.Cloud.of(scans, {name: _on_host(values) for name, values in fields.items()}, native_details)


def as_scan(points: PointsLike) -> Array | Cloud:
    """An array that the library can read in place, or else a Cloud."""
    if isinstance(points, str | os.PathLike):
        return read(points)
    return Cloud(points) if _is_structured(points) else readable(points)


def read(
    path: PathLike,
    *,
    bin_floats: int | None = None,
    labels: PathLike | None = None,
    topic: str | None = None,
    frame: int | None = None,
) -> Cloud:
    """Reads a cloud in any format that the program does.

    SemanticKITTI's labels become the fields `label` and `instance`. They are looked for beside the scan,
    unless `labels` names their file or folder. `bin_floats` is for a .bin whose layout is unclear.
    `frame` takes one frame of a recording's `topic`, or one scan of an E57 or a PTX, whose scans otherwise
    come as one cloud. Coordinates are metres, whatever the file's units.

    >>> cloud = read("scan.pcd")  # doctest: +SKIP
    >>> cloud.xyz, cloud.fields["intensity"]  # doctest: +SKIP
    """
    options = {"bin_floats": bin_floats, "labels": labels, "topic": topic, "frame": frame}
    return Cloud._of(_core.Cloud.read(as_path(path), options))


class Topic(NamedTuple):
    """One of a recording's topics. Those that hold clouds suit `topic`, and those that hold poses `poses`."""

    name: str
    type: str
    messages: int
    holds_clouds: bool
    holds_poses: bool


def topics(recording: PathLike) -> list[Topic]:
    """The topics of a .bag, an .mcap, a .db3 or a rosbag2 folder, in alphabetical order."""
    return [Topic(*topic) for topic in _core.topics(as_path(recording))]


def write(path: PathLike, points: PointsLike, fields: Mapping[str, Array] | None = None) -> None:
    """Writes points as a .pcd, .ply, .las or .bin: `Cloud(points, fields).write(path)`."""
    warn_of(Cloud(points, fields)._native.write(as_path(path)))


def as_path(path: PathLike) -> str:
    """Raises a TypeError that says what a path is."""
    return os.fspath(path)
