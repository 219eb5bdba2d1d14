"""Shares an export or a cleaning over a Ray cluster. It needs `pip install "rangeloom[ray]"`.

Each shard is one task, which Ray runs again if its worker dies. Every node must have Rangeloom, and see the
scans and the folder under the same paths.

>>> import ray, rangeloom.ray  # doctest: +SKIP
>>> ray.init("auto")  # doctest: +SKIP
>>> rangeloom.ray.export("sequences/04", "images", sensor="semantickitti", progress=print)  # doctest: +SKIP
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import rangeloom
from rangeloom._errors import PartlyFailedError, UsageError
from rangeloom._jobs import CleanSummary, ExportSummary, unless_failed
from rangeloom._models import as_label_map, as_sensor
from rangeloom._options import CleanFolderOptions, ExportOptions, PathLike, Progress
from rangeloom._results import Counts
from rangeloom._sequence import PosesLike, Sequence, is_path

try:
    import ray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('rangeloom.ray needs Ray: pip install "rangeloom[ray]"', name="ray") from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["clean", "export"]


def _run_shard(
    job: Callable[..., Any], arguments: dict[str, Any], shard: tuple[int, int], cpus: float
) -> Any:
    rangeloom.limit_threads(max(1, math.floor(cpus)))
    try:
        return job(**arguments, shard=shard)
    except PartlyFailedError as failed:  # the other shards go on, as the other scans do
        return failed.summary


def _portable(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A worker has another working folder."""
    portable = dict(arguments)
    for name, value in arguments.items():
        if name in ("sensor", "label_map") and value is not None:
            portable[name] = as_sensor(value) if name == "sensor" else as_label_map(value)
        elif name in ("scans", "folder", "poses", "labels", "map", "save_sensor") and is_path(value):
            portable[name] = os.path.abspath(value)
        elif name == "scans" and isinstance(value, list | tuple):
            portable[name] = [os.path.abspath(scan) if is_path(scan) else scan for scan in value]
    return portable


def _run(
    job: Callable[..., Any],
    arguments: Mapping[str, Any],
    shards: int | None,
    shards_per_worker: int,
    remote: Mapping[str, Any] | None,
    progress: Progress | None,
) -> list[Any]:
    if not ray.is_initialized():
        raise UsageError("call ray.init() first, to say which cluster")
    task_options = {"num_cpus": 1, "max_retries": 3, **(remote or {})}
    if shards is None:
        workers = ray.cluster_resources().get("CPU", 1) // max(1, task_options["num_cpus"])
        shards = shards_per_worker * max(1, int(workers))
    if shards < 1:
        raise UsageError(f"shards is at least 1, not {shards}")
    task = ray.remote(**task_options)(_run_shard)
    shared = ray.put(_portable(arguments))
    tasks = [task.remote(job, shared, (index, shards), task_options["num_cpus"]) for index in range(shards)]
    pending = tasks
    try:
        while pending:
            done, pending = ray.wait(pending)
            ray.get(done)  # raises what the shard did
            if progress:
                progress("Shards", 1 - len(pending) / shards)
    finally:
        for unfinished in pending:
            ray.cancel(unfinished)
    return list(ray.get(tasks))


def export(
    scans: Sequence | PathLike | list[PathLike],
    folder: PathLike,
    *,
    poses: PosesLike = None,
    shards: int | None = None,
    remote: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **options: Unpack[ExportOptions],
) -> ExportSummary:
    """`rangeloom.export`, in `shards` parts: by default two for each task that the cluster can run at once.

    `remote` has the options of `ray.remote` for each, such as `{"num_cpus": 8, "num_gpus": 1}`.
    """
    arguments = {**options, "scans": scans, "folder": folder, "poses": poses}
    parts = _run(rangeloom.export, arguments, shards, 2, remote, progress)
    return unless_failed(
        ExportSummary(
            written=sum(part.written for part in parts),
            skipped=sum(part.skipped for part in parts),
            counts=Counts(*map(sum, zip(*(part.counts.values() for part in parts), strict=True))),
            sensor=parts[0].sensor,
            failures=[failure for part in parts for failure in part.failures],
            notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        )
    )


def clean(
    scans: Sequence | PathLike | list[PathLike],
    folder: PathLike,
    *,
    poses: PosesLike = None,
    shards: int | None = None,
    remote: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **options: Unpack[CleanFolderOptions],
) -> list[CleanSummary]:
    """`rangeloom.clean_into`, in `shards` parts, with the summary of each. `remote` is as for `export`.

    By default there is one for each task that the cluster can run at once, since each also works through
    the 54 scans around its own.
    """
    arguments = {**options, "scans": scans, "folder": folder, "poses": poses}
    return _run(rangeloom.clean_into, arguments, shards, 1, remote, progress)
