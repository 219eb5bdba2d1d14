"""Scans in order, with their poses."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rangeloom import _core
from rangeloom._arrays import HOST, Place, place_of
from rangeloom._cloud import Cloud, PointsLike, as_path
from rangeloom._errors import UsageError, warn_of
from rangeloom._inputs import list_of_scans
from rangeloom._models import native_options
from rangeloom._options import PathLike, ScanOptions
from rangeloom._poses import as_poses

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Scan(Cloud):
    """A cloud of a sequence, as it is stored."""

    name: str
    """Its file's stem, or its number in a recording, such as "000042"."""
    pose: NDArray[np.float64] | None
    """4x4, from the sensor's frame to the world's."""
    time: float | None
    """In seconds, from its name, from times.txt, or a recording's stamp."""


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


class Sequence:
    """Scans with their poses: a folder, a recording, an E57 or a PTX, or a list of files, arrays or clouds.

    Files are read when they are asked for, so a drive need not fit in memory. `poses` is P x 4 x 4, the
    path of a pose file, or a recording's topic; by default they are looked for, unless it is False. Indexing
    gives a `Scan`, and a slice a part, as the commands' --frames does. It never changes, and it pickles.

    >>> drive = Sequence("sequences/04")  # doctest: +SKIP
    >>> for scan in drive[:10]:  # doctest: +SKIP
    ...     print(scan.name, len(scan), scan.pose[:3, 3])
    """

    def __init__(
        self,
        scans: PathLike | Iterable[PointsLike],
        poses: ArrayLike | PathLike | bool | None = None,
        **options: Unpack[ScanOptions],
    ) -> None:
        listed: list[Any] = [scans] if is_path(scans) else list_of_scans(scans)  # type: ignore[arg-type]
        given: dict[str, Any] = dict(options)
        self._steps: list[tuple[Any, ...]] = []
        if all(map(is_path, listed)):
            # Whole paths, so that a process with another working folder can open them.
            self._scans: list[Any] = [os.path.abspath(path) for path in listed]
            given["poses"] = poses if is_path(poses) else None
            for name in ("poses", "labels"):
                if given.get(name) and os.path.exists(given[name]):  # or else it may be a topic
                    given[name] = os.path.abspath(given[name])
            given["find_poses"] = poses is None or poses is True or is_path(poses)
        else:
            self._scans = [scan if isinstance(scan, Cloud) else Cloud(scan) for scan in listed]
            poses = read_poses(poses) if isinstance(poses, str | os.PathLike) else poses
        self._options = given
        if poses is not None and not isinstance(poses, bool) and not is_path(poses):
            self._steps.append(("with_poses", as_poses(poses)))
        self._open()

    def _open(self) -> None:
        options = native_options(self._options)
        if isinstance(self._scans[0], Cloud):
            self._native = _core.Sequence.in_memory([scan._native for scan in self._scans], options)
        else:
            self._native = _core.Sequence.open(self._scans, options)
        for method, *arguments in self._steps:
            self._native = getattr(self._native, method)(*arguments)

    def _after(self, method: str, *arguments: Any) -> Sequence:
        changed = Sequence.__new__(Sequence)
        vars(changed).update(vars(self), _steps=[*self._steps, (method, *arguments)])
        changed._native = getattr(self._native, method)(*arguments)
        return changed

    @property
    def poses(self) -> NDArray[np.float64] | None:
        """P x 4 x 4, from each scan's sensor to the world; None where none were found."""
        poses = np.asarray(self._native.poses())
        return poses if len(poses) else None

    @property
    def times(self) -> NDArray[np.float64] | None:
        """In seconds; None where the scans have none."""
        times = self._native.times()
        return np.array(times) if times else None

    @property
    def names(self) -> list[str]:
        return list(self._native.names())

    @property
    def left_out(self) -> list[str]:
        """The names of the scans that had no pose."""
        return list(self._native.left_out())

    @property
    def notes(self) -> list[str]:
        """Where the poses came from, and how they were read."""
        return list(self._native.notes())

    def with_poses(self, poses: ArrayLike) -> Sequence:
        """The same scans, with these P x 4 x 4 poses."""
        return self._after("with_poses", as_poses(poses))

    def write_poses(self, path: PathLike) -> None:
        """In the layout and frame of the file that they were read from, or else as KITTI's rows."""
        warn_of(self._native.write_poses(as_path(path)))

    def __len__(self) -> int:
        return len(self._native)

    @overload
    def __getitem__(self, place: int) -> Scan: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence: ...
    def __getitem__(self, place: int | slice) -> Scan | Sequence:
        if isinstance(place, slice):
            return self._after("frames", *span_of(place, len(self)))
        cloud, name, pose, time = self._native.scan(span_of(place, len(self))[0])
        scan = Scan.__new__(Scan)
        scan._take(cloud)
        scan.name, scan.pose, scan.time = name, pose, time
        return scan

    def __iter__(self) -> Iterator[Scan]:
        return (self[place] for place in range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_native"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()

    def __repr__(self) -> str:
        return f"<Sequence of {len(self):,} scans, {'without' if self.poses is None else 'with'} poses>"


ScansLike: TypeAlias = "Sequence | PathLike | Iterable[PointsLike]"
PosesLike: TypeAlias = "ArrayLike | PathLike | None"


def span_of(place: int | slice, scans: int) -> tuple[int, int]:
    """The first scan of an index or a slice, and the one after its last."""
    if not isinstance(place, slice):
        if not -scans <= operator.index(place) < scans:
            raise IndexError(f"there is no scan {place} among {scans}")
        return int(place % scans), int(place % scans) + 1
    first, end, step = place.indices(scans)
    if step != 1 or first >= end:
        raise UsageError(f"a part of a sequence is one or more scans in a row, and {place} of {scans} is not")
    return first, end


def split_reading(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that say how scans are read, and the others."""
    reading = {name: value for name, value in options.items() if name in ScanOptions.__annotations__}
    return reading, {name: value for name, value in options.items() if name not in reading}


def listed_with_place(scans: ScansLike) -> tuple[Any, Place]:
    """Scans in memory as a list, any others as they are; and the kind that the results are to be of."""
    if isinstance(scans, Sequence | str | os.PathLike):
        return scans, HOST
    listed = list_of_scans(scans)
    return listed, place_of(listed[0])


def sequence_and_options(
    scans: ScansLike, poses: PosesLike, options: Mapping[str, Any], needs_poses: bool = True
) -> tuple[Sequence, dict[str, Any]]:
    """Opens the scans with those of the options that say how, and returns the others too."""
    reading, others = split_reading(options)
    if not isinstance(scans, Sequence):
        looks_for_poses = needs_poses or reading.get("deskew")
        return Sequence(scans, False if poses is None and not looks_for_poses else poses, **reading), others
    if reading or is_path(poses):
        raise UsageError(
            f"{next(iter(reading), 'a pose file')} says how scans are read, so give it to Sequence"
        )
    return scans if poses is None else scans.with_poses(as_poses(poses)), others


def read_poses(path: PathLike, **options: Unpack[ScanOptions]) -> NDArray[np.float64]:
    """P x 4 x 4, from a pose file of any kind that the program reads.

    With no scans to check them against, the likeliest reading is taken. `Sequence` does check.
    """
    return np.asarray(_core.Sequence.of_poses(as_path(path), native_options(options)).poses())
