"""Scans to a network's input, and its answer back to their points."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from rangeloom._arrays import Array, Place
from rangeloom._cloud import PointsLike
from rangeloom._errors import UsageError
from rangeloom._inputs import Inputs, list_of_scans, scans_and_place, uses_cuda
from rangeloom._models import native_options
from rangeloom._options import Backend, LabelMapLike, SensorLike, ViewOptions, VoteOptions
from rangeloom._poses import as_poses
from rangeloom._results import Counts, Projected, flat_classes, split_by_scan, vote

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Batch(Projected):
    """The images of several scans, as `project_batch` returns them. It pickles."""

    data: Array
    """B x C x H x W of float32."""
    index: Array
    """B x H x W of int32: the place of each pixel's point in its scan; -1 where empty."""
    labels: Array | None = None
    """B x H x W of int64, if `labels` or `label_map` was given."""
    channels: list[str]
    """The names of the C planes."""

    _inputs: Inputs

    @property
    def pixel(self) -> list[Array]:
        """For each scan, N x 2 of int32: the row and column of every point; -1 if it has no pixel."""
        return split_by_scan(self._pixels(), self._inputs.lengths())

    @property
    def counts(self) -> list[Counts]:
        """What became of each scan's points. On a GPU, reading this waits for the batch."""
        return self._all_counts

    def label_points(self, predictions: Array, **options: Unpack[VoteOptions]) -> list[Array]:
        """For each scan, a class for every point, from B x H x W classes, as `Image.label_points` gives.

        It reads the scans again, so they must be as they were.

        >>> labels = batch.label_points(network(batch.data).argmax(1))  # doctest: +SKIP
        """
        return vote(self._inputs, flat_classes(predictions, tuple(self.index.shape)), options)

    def __len__(self) -> int:
        return len(self.index)

    def __repr__(self) -> str:
        return f"<Batch {' x '.join(map(str, self.data.shape))} of {', '.join(self.channels)}>"


def stack(
    inputs: Inputs, place: Place, channels: list[str], options: Mapping[str, Any], has_labels: bool
) -> Batch:
    projector, scans, works_at = inputs.prepared(place)
    arrays = projector.native.batch(scans, channels, native_options(options), has_labels, works_at.empty)
    names = arrays.pop("channels")
    batch = Batch(arrays, projector.sensor, works_at, place)
    batch.channels, batch._inputs, batch._images = names, inputs, len(inputs.scans)
    return batch


def project_batch(
    scans: Iterable[PointsLike],
    sensor: SensorLike | None = None,
    *,
    channels: Sequence[str] = ("range", "x", "y", "z", "intensity"),
    mean: float | ArrayLike | None = None,
    std: float | ArrayLike | None = None,
    empty: float | None = None,
    labels: Iterable[Array] | bool | None = None,
    label_map: LabelMapLike | None = None,
    empty_label: int | None = None,
    fields: Mapping[str, Iterable[Array]] | None = None,
    poses: ArrayLike | None = None,
    find_rings: bool | None = None,
    backend: Backend = "auto",
    **options: Unpack[ViewOptions],
) -> Batch:
    """The images of scans of any lengths, as one B x C x H x W array.

    Args:
        scans: Each is as for `project`, and all are of one kind, on one device.
        sensor: As for `project`. Without one, a model is fitted to these scans.
        channels: Any of range, x, y, z, normal (three planes), mask, index, and the scans' fields.
        mean, std: Each plane becomes (value - mean) / std. One number, or one for each channel. The mask
            stays 0 and 1.
        empty: The value of empty pixels, after that. By default it is 0 if the planes are normalised, and
            otherwise as in a file: -1 for the range, and NaN for other floats.
        labels: An array of each scan's labels, or True for its field `label`. They become `batch.labels`.
        label_map: A `LabelMap`, or its YAML, which turns the labels into classes. A label that it lacks is an
            error on the host, and -1 on a GPU.
        empty_label: The class of empty pixels. By default it is that of the label 0.
        fields: More values for each point: a list of arrays under each name.
        poses: B x 4 x 4, the sensor's pose among each scan's points.
        find_rings, backend, **options: As for `project`.

    >>> import numpy as np
    >>> scans = [np.random.rand(count, 4).astype(np.float32) for count in (100, 250)]
    >>> batch = project_batch(scans, "semantickitti", channels=["range", "normal"], mean=[12, 0], std=[12, 1])
    >>> batch.data.shape, batch.channels
    ((2, 4, 64, 2048), ['range', 'normal_x', 'normal_y', 'normal_z'])
    """
    names = channels.replace(",", " ").split() if isinstance(channels, str) else list(channels)
    if not names:
        raise UsageError("channels is empty; it needs at least one")
    listed, place = scans_and_place(list_of_scans(scans))
    named = dict(fields) if fields else {}
    if labels is not None and not isinstance(labels, bool):
        named["label"] = labels
    rows = None if poses is None else as_poses(poses)
    inputs = Inputs(
        listed, "scans", named, rows, sensor, options, find_rings, uses_cuda(place, backend), place
    )
    given = {"mean": mean, "std": std, "empty": empty, "label_map": label_map, "empty_label": empty_label}
    has_labels = label_map is not None if labels is None else labels is not False
    return stack(inputs, place, names, given, has_labels)
