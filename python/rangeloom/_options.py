"""The keywords that calls share. Each is the command line's option of that name."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from rangeloom._models import LabelMap, Sensor

PathLike: TypeAlias = str | os.PathLike[str]
SensorLike: TypeAlias = "Sensor | PathLike"
LabelMapLike: TypeAlias = "LabelMap | PathLike | Mapping[Any, Any]"
Backend: TypeAlias = Literal["auto", "cpu", "cuda"]
Colormap: TypeAlias = Literal["turbo", "viridis", "magma", "grey", "diverging"]
Progress: TypeAlias = Callable[[str, float], object]
"""Takes what is being done, and the share of it that is done. It is called on the caller's thread."""


class ViewOptions(TypedDict, total=False):
    """What is not given is the sensor's, or is fitted to the data. The units are degrees and metres."""

    width: int | None
    height: int | None
    fov_up: float | None
    fov_down: float | None
    fov_left: float | None
    fov_right: float | None
    min_range: float | None
    max_range: float | None
    outside: Literal["drop", "clamp"] | None
    rows: Literal["auto", "uniform", "beams"] | None
    layers: int | None
    lossless: bool


class FileOptions(TypedDict, total=False):
    """What goes into an image's file."""

    channel: str | Sequence[str]
    colormap: Colormap | None
    limits: tuple[float, float] | None
    empty: float | None
    unit: float | None
    fill: bool
    mean: float | Sequence[float] | None
    std: float | Sequence[float] | None
    label_map: LabelMapLike | None


class ScanOptions(TypedDict, total=False):
    """How scans and their poses are read."""

    poses_in: Literal["auto", "camera", "lidar"]
    extrinsic: ArrayLike | None
    trust_poses: bool
    deskew: bool
    carrier: Sequence[float] | None
    bin_floats: int | None
    labels: PathLike | None
    topic: str | None


class VoteOptions(TypedDict, total=False):
    """RangeNet++'s vote. By default 5 neighbours in a window of 5, with a sigma of 1 and a cutoff of 1 m."""

    neighbours: int
    window: int
    sigma: float
    cutoff: float
    label_map: LabelMapLike | None


class JobOptions(ScanOptions, total=False):
    backend: Backend


class FitOptions(ViewOptions, ScanOptions, total=False):
    pass


class ExportOptions(ViewOptions, FileOptions, JobOptions, total=False):
    sensor: SensorLike | None
    pose: ArrayLike | None
    format: str
    view: Literal["scan", "map", "difference", "residual"]
    gap: int | Sequence[int]
    map: PathLike | None
    clip: Sequence[float] | None
    skip_existing: bool
    save_sensor: PathLike | None


class LabelOptions(ViewOptions, VoteOptions, JobOptions, total=False):
    sensor: SensorLike | None
    pose: ArrayLike | None


class CleanOptions(ViewOptions, JobOptions, total=False):
    sensor: SensorLike | None
    margin: float | None
    reach: float
    vote: float


class CleanFolderOptions(CleanOptions, total=False):
    origin: Sequence[float] | None
    clip: Sequence[float] | None
    save_scans: bool
    format: Literal["pcd", "ply", "las"] | None


class MergeOptions(JobOptions, total=False):
    clip: Sequence[float] | None
    voxel: float
    margin: float
    origin: Sequence[float] | None
