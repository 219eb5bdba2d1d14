"""The commands' whole jobs. Each releases the GIL, answers Ctrl-C, and takes a `progress` function.

`scans` is a `Sequence`, or whatever makes one: a folder, or a list of files, arrays or clouds.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rangeloom import _core
from rangeloom._arrays import Array
from rangeloom._cloud import Cloud, as_path
from rangeloom._errors import PartlyFailedError, warn_of
from rangeloom._models import Sensor, native_options
from rangeloom._options import (
    CleanFolderOptions,
    CleanOptions,
    ExportOptions,
    JobOptions,
    LabelOptions,
    MergeOptions,
    PathLike,
    Progress,
    ScanOptions,
)
from rangeloom._results import Counts
from rangeloom._sequence import (
    PosesLike,
    ScansLike,
    Sequence,
    is_path,
    listed_with_place,
    sequence_and_options,
    split_reading,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class ExportSummary:
    written: int
    skipped: int
    counts: Counts
    """Of the images that were written."""
    sensor: Sensor
    failures: list[str]
    notes: list[str]


@dataclass(frozen=True)
class LabelSummary:
    written: int
    counts: Counts
    """The points that are outside or invalid have the label 0."""
    sensor: Sensor
    failures: list[str]
    notes: list[str]


@dataclass(frozen=True)
class CleanSummary:
    """The first five count points. The accuracies are in percent, where the scans have true labels."""

    static: int
    dynamic: int
    invalid: int
    carrier: int
    clipped: int
    pose_error: float
    margin: float
    static_accuracy: float | None
    dynamic_accuracy: float | None
    backend: str
    notes: list[str]


@dataclass(frozen=True)
class MergeSummary:
    points: int
    invalid: int
    carrier: int
    clipped: int
    written: int
    notes: list[str]


@dataclass(frozen=True, eq=False)
class PoseScores:
    """How far each scan's surfaces lie from where others have them, in metres; NaN where none can tell."""

    neighbours: NDArray[np.float64]
    """Against the scans just before and after it."""
    revisit: NDArray[np.float64]
    """Against those of another pass by the same place."""
    median: float | None
    notes: list[str]

    @property
    def errors(self) -> NDArray[np.float64]:
        """The greater of the two."""
        return np.fmax(self.neighbours, self.revisit)


@dataclass(frozen=True, eq=False)
class Alignment:
    scans: Sequence
    """The same scans, with the refined poses. Its `write_poses` saves them."""
    poses: NDArray[np.float64]
    before: PoseScores
    after: PoseScores


Summary = TypeVar("Summary", ExportSummary, LabelSummary)


def unless_failed(summary: Summary) -> Summary:
    if not summary.failures:
        return summary
    error = PartlyFailedError(f"{len(summary.failures)} of the scans failed, such as {summary.failures[0]}")
    error.summary = summary
    raise error


def _with_notes(sequence: Sequence, summary: dict[str, Any]) -> dict[str, Any]:
    return {**summary, "notes": sequence.notes + summary["notes"]}


def export(
    scans: ScansLike,
    folder: PathLike,
    *,
    poses: PosesLike = None,
    shard: tuple[int, int] | None = None,
    progress: Progress | None = None,
    **options: Unpack[ExportOptions],
) -> ExportSummary:
    """Writes an image of each scan, as `rangeloom project FOLDER` does; or of one map from each pose.

    `shard=(i, n)` writes part i of n, which other processes may write at once. If some scans cannot be
    used, the rest are written, and then it raises `PartlyFailedError`.

    >>> export("sequences/04", "images", sensor="semantickitti", channel=["range", "z"])  # doctest: +SKIP
    """
    map_file: Any = scans
    if (
        is_path(scans)
        and os.path.isfile(map_file)
        and is_path(poses)
        and not options.keys() & {"view", "map", "deskew"}
    ):
        reading, others = split_reading(options)
        native = _core.Sequence.of_poses(as_path(poses), native_options(reading))  # type: ignore[arg-type]
        others.update(view="map", map=scans)
    else:
        sequence, others = sequence_and_options(scans, poses, options, options.get("view", "scan") != "scan")
        native = sequence._native
    done = native.export(as_path(folder), native_options({**others, "shard": shard}), progress)
    done.update(
        counts=Counts(*done["counts"]),
        sensor=Sensor._of(done["sensor"]),
        notes=native.notes() + done["notes"],
    )
    return unless_failed(ExportSummary(**done))


def export_labels(
    scans: ScansLike,
    predictions: PathLike,
    folder: PathLike,
    *,
    poses: PosesLike = None,
    progress: Progress | None = None,
    **options: Unpack[LabelOptions],
) -> LabelSummary:
    """Turns a folder of predicted images into .label files, as `rangeloom label` does."""
    sequence, others = sequence_and_options(scans, poses, options, needs_poses=False)
    done = sequence._native.export_labels(
        as_path(predictions), as_path(folder), native_options(others), progress
    )
    done.update(counts=Counts(*done["counts"]), sensor=Sensor._of(done["sensor"]))
    return unless_failed(LabelSummary(**_with_notes(sequence, done)))


def clean(
    scans: ScansLike,
    poses: PosesLike = None,
    *,
    shard: tuple[int, int] | None = None,
    progress: Progress | None = None,
    **options: Unpack[CleanOptions],
) -> list[Array]:
    """Which points belong to moving things: a boolean array for each scan, of the scans' kind.

    `poses` is P x 4 x 4, unless the scans have their own. Scans that are on a GPU are copied to the host
    first. With `shard=(i, n)`, it gives those of part i of n.

    >>> moving = clean(scans, poses)  # doctest: +SKIP
    >>> static = [scan[~moves] for scan, moves in zip(scans, moving)]  # doctest: +SKIP
    """
    listed, place = listed_with_place(scans)
    sequence, others = sequence_and_options(listed, poses, options)
    done = sequence._native.clean(native_options({**others, "shard": shard}), progress)
    warn_of(done["notes"])
    return [place.from_host(moves) for moves in done["moving"]]


def clean_into(
    scans: ScansLike,
    folder: PathLike,
    *,
    poses: PosesLike = None,
    shard: tuple[int, int] | None = None,
    progress: Progress | None = None,
    **options: Unpack[CleanFolderOptions],
) -> CleanSummary:
    """Writes static.pcd, dynamic.pcd and labels/, as `rangeloom clean` does; a shard, its part of each."""
    sequence, others = sequence_and_options(scans, poses, options)
    done = sequence._native.clean_into(as_path(folder), native_options({**others, "shard": shard}), progress)
    return CleanSummary(**_with_notes(sequence, done))


def merge(
    scans: ScansLike,
    poses: PosesLike = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[ScanOptions],
) -> Cloud:
    """The scans as one cloud in the world's frame. Every point keeps its place, even with no return."""
    sequence, others = sequence_and_options(scans, poses, options)
    if others:
        raise TypeError(f"there is no option {next(iter(others))!r} here; merge_into has more")
    return Cloud._of(sequence._native.merged(progress))


def merge_into(
    scans: ScansLike,
    path: PathLike,
    *,
    poses: PosesLike = None,
    progress: Progress | None = None,
    **options: Unpack[MergeOptions],
) -> MergeSummary:
    """Writes the scans as one map, as `rangeloom merge` does. It need not fit in memory."""
    sequence, others = sequence_and_options(scans, poses, options)
    return MergeSummary(**_with_notes(sequence, sequence._native.merge(as_path(path), others, progress)))


def check(
    scans: ScansLike,
    poses: PosesLike = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[JobOptions],
) -> PoseScores:
    """Scores each pose by how well its scan agrees with the others, as `rangeloom check` does.

    >>> worst = np.nanargmax(check("sequences/04").errors)  # doctest: +SKIP
    """
    sequence, others = sequence_and_options(scans, poses, options)
    return PoseScores(**_with_notes(sequence, sequence._native.check(others, progress)))


def align(
    scans: ScansLike,
    poses: PosesLike = None,
    *,
    progress: Progress | None = None,
    **options: Unpack[JobOptions],
) -> Alignment:
    """Refines poses that are within a metre or two, as `rangeloom align` does.

    >>> moving = clean(scans, align(scans, poses).poses)  # doctest: +SKIP
    """
    sequence, others = sequence_and_options(scans, poses, options)
    done = sequence._native.align(others, progress)
    after = PoseScores(**_with_notes(sequence, done["after"]))
    return Alignment(sequence.with_poses(done["poses"]), done["poses"], PoseScores(**done["before"]), after)
