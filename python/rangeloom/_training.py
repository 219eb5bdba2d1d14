"""What training needs of a whole sequence: one sensor model, and residual images."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from rangeloom._arrays import Array
from rangeloom._cloud import Cloud, PointsLike
from rangeloom._errors import UsageError
from rangeloom._image import project
from rangeloom._inputs import Inputs, scans_and_place
from rangeloom._models import Sensor, as_list, native_options
from rangeloom._options import FitOptions, SensorLike
from rangeloom._poses import as_poses
from rangeloom._sequence import (
    PosesLike,
    ScansLike,
    is_path,
    listed_with_place,
    sequence_and_options,
    span_of,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack


def fit_sensor(
    scans: PointsLike | ScansLike,
    sensor: SensorLike | None = None,
    *,
    pose: ArrayLike | None = None,
    **options: Unpack[FitOptions],
) -> Sensor:
    """The model that `project` would use for one cloud, or `export` for several. Fit it once, and pass it on.

    `sensor` is one to start from, such as a calibration file that leaves the width open.

    >>> sensor = fit_sensor("sequences/04")  # doctest: +SKIP
    >>> sensor.save("hdl64.json")  # doctest: +SKIP
    """
    keywords: dict[str, Any] = dict(options)
    if isinstance(scans, Cloud) or getattr(scans, "ndim", 3) < 3:
        return project(scans, sensor, pose=pose, find_rings=True, **keywords).sensor
    sequence, others = sequence_and_options(scans, None, options, needs_poses=False)
    return Sensor._of(sequence._native.fit_sensor(native_options({**others, "sensor": sensor, "pose": pose})))


def residuals(
    scans: ScansLike,
    poses: PosesLike = None,
    sensor: SensorLike | None = None,
    *,
    gaps: int | Iterable[int] = 1,
    at: int | slice | None = None,
    **options: Unpack[FitOptions],
) -> Array:
    """LiDAR-MOS's residual images, as `rangeloom project --view residual` gives: B x G x H x W of float32.

    For each scan and gap it is |R - R'| / R, where R' is the image of the scan that many earlier, seen from
    this one's pose. It is 0 where either is empty, and so before the first scan.

    Args:
        scans: A `Sequence`, a folder, or a list of arrays or clouds. The result is of the arrays' kind.
        poses: P x 4 x 4, in the world, unless the scans have their own.
        sensor: As for `project`.
        gaps: How many scans earlier.
        at: Only for the scans of this slice; or for the one of this index, as G x H x W.

    >>> extra = residuals(drive, sensor="lidar-mos", gaps=[1, 2, 4, 8], at=100)  # doctest: +SKIP
    """
    listed, place = listed_with_place(scans)
    steps = as_list(list(gaps) if isinstance(gaps, Iterable) else gaps)
    if not all(hasattr(step, "__index__") for step in steps):
        raise TypeError(f"gaps takes whole numbers, not {gaps!r}")
    chosen = slice(None) if at is None else at
    values: Array = None
    if place.gpu is not None:
        if poses is None or is_path(poses):
            raise UsageError("scans on a GPU need their poses as an array, P x 4 x 4")
        inputs = Inputs(scans_and_place(listed)[0], "scans", {}, None, sensor, options, None, True, place)
        if projector := inputs.in_place_projector(place):
            first, end = span_of(chosen, len(listed))
            values = projector.native.residuals(
                inputs.native(place), as_poses(poses), first, end, steps, place.empty
            )
    if values is None:
        sequence, others = sequence_and_options(listed, poses, options)
        part = sequence._native.frames(*span_of(chosen, len(sequence)))
        values = place.from_host(part.residuals(steps, native_options({**others, "sensor": sensor})))
    return values if isinstance(chosen, slice) else values[0]
