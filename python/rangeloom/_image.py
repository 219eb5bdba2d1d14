"""One cloud to one range image, and back."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rangeloom import _core
from rangeloom._arrays import HOST, Array, place_of, to_host
from rangeloom._batch import stack
from rangeloom._cloud import Cloud, PointsLike, as_path
from rangeloom._errors import UsageError, warn_of
from rangeloom._inputs import Inputs, context_for, given_projector, scans_and_place, uses_cuda
from rangeloom._models import Sensor, as_sensor, native_options
from rangeloom._options import Backend, Colormap, FileOptions, PathLike, SensorLike, ViewOptions, VoteOptions
from rangeloom._poses import as_pose
from rangeloom._results import Counts, Picture, Projected, flat_classes, vote

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Image(Projected):
    """A range image, as `project` returns it. Its arrays are those of the program's .npz.

    With layers, each image has one more axis in front. It pickles, and a notebook shows it as a picture.
    Anything but the arrays below and `counts` is worked out when it is asked for, from the points that were
    projected; so leave those as they are until then.
    """

    range: Array
    """H x W of float32, in metres; -1 where empty."""
    xyz: Array
    """H x W x 3 of float32, in the sensor's frame; NaN where empty."""
    index: Array
    """H x W of int32: the place of each pixel's point in the cloud; -1 where empty."""
    pixel: Array
    """N x 2 of int32: the row and column of every point, hidden ones too; -1 for those outside or invalid."""

    _inputs: Inputs
    _is_in_place: bool
    _is_filled: bool

    @property
    def counts(self) -> Counts:
        """What became of the points. On a GPU, reading this waits for the image."""
        return self._all_counts[0]

    @property
    def intensity(self) -> Array:
        """H x W; NaN where empty, if it is of floats."""
        return self.channel("intensity")

    @property
    def normals(self) -> Array:
        """H x W x 3, of unit length and facing the sensor; NaN where there is none."""
        return self.channel("normal")

    @property
    def pose(self) -> NDArray[np.float64]:
        """The sensor's 4x4 pose among the points: as given, or where the cloud or its rings show it."""
        return np.asarray(self._native.pose())

    @property
    def rows_reason(self) -> str:
        """Which rows were chosen, and why."""
        return self._native.rows_reason()

    @property
    def notes(self) -> list[str]:
        """What the command would note, such as that the sensor does not fit the points."""
        return list(self._native.notes())

    def channel(self, name: str) -> Array:
        """An image of a field, in its type; or of x, y, z, normal or mask. On a GPU it is float32."""
        place = self._inputs.place()
        if place.gpu is None or not self._is_in_place:
            return place.from_host(np.asarray(self._native.channel(name)))
        self._inputs.require_unchanged()
        planes = stack(self._inputs, place, [name], {}, has_labels=False).data[0]
        return planes[0] if len(planes) == 1 else planes.swapaxes(0, 1).swapaxes(1, 2)

    def label_points(self, predictions: Array, **options: Unpack[VoteOptions]) -> Array:
        """A class for every point, hidden ones too, from H x W classes, by RangeNet++'s vote.

        The result is N of int64, and 0 for a point that has no pixel. With `label_map`, the classes are
        turned back into the data set's labels.

        >>> image = project(np.array([[5.0, 0, 0], [5.1, 0, 0]]), sensor="semantickitti")
        >>> image.label_points(np.where(image.mask, 7, 0))
        array([7, 7])
        """
        classes = flat_classes(predictions, self.sensor.shape)
        if self._is_in_place:
            return vote(self._inputs, classes, options)[0]
        return place_of(classes).from_host(
            self._native.label_points(to_host(classes), native_options(options))
        )

    def write(self, path: PathLike, **options: Unpack[FileOptions]) -> None:
        """Writes the file that `rangeloom project` would: an .npy, .npz, .png, .tif or .pcd.

        >>> image.write("input.npy", channel=["range", "x", "y", "z", "intensity"])  # doctest: +SKIP
        """
        warn_of(self._native.write(as_path(path), native_options(options)))

    def picture(self, colormap: Colormap = "turbo", limits: tuple[float, float] | None = None) -> Picture:
        """The ranges in colours, for a notebook. Its `png` has the bytes."""
        self._wait()
        return Picture(self.range, colormap, limits)

    def _repr_png_(self) -> bytes:
        return self.picture().png

    def __repr__(self) -> str:
        return f"<Image {' x '.join(map(str, self.sensor.shape))}: {self.counts}>"

    @cached_property
    def _native(self) -> _core.Image:
        """The library's image, with a copy of the cloud."""
        self._wait()
        self._inputs.require_unchanged()
        native = _native_image(self._inputs, self._is_filled)
        if native.kept() != self.counts.kept:
            raise UsageError("the points were changed after the projection; project them again")
        return native


def _native_image(inputs: Inputs, fills: bool) -> _core.Image:
    scans = inputs.native(HOST)
    if inputs.find_rings is not False:
        whole = _core.Image.of(scans, inputs.keywords(), inputs.host_context())
    else:
        given = given_projector(HOST, False, inputs.sensor, inputs.options, False)
        cpu = context_for(HOST, False)
        projector = given.native if given else _core.Projector.fitted(cpu, inputs.keywords(), False, scans)
        whole = projector.whole_image(scans)
    return whole.filled() if fills else whole


def project(
    points: PointsLike,
    sensor: SensorLike | None = None,
    *,
    pose: ArrayLike | None = None,
    fields: Mapping[str, Array] | None = None,
    fill: bool = False,
    find_rings: bool | None = None,
    backend: Backend = "auto",
    **options: Unpack[ViewOptions],
) -> Image:
    """The range image of a cloud, with the same bits as `rangeloom project` gives.

    Args:
        points: N x 3 or wider, of float32 or float64 at any strides; a `Cloud`; or a file. The fourth column
            is the intensity. The image is of the same kind (NumPy, PyTorch or CuPy), on the same device.
        sensor: A preset's name, a file or a `Sensor`. Without one it is fitted to the points, on the host.
        pose: Where the sensor stands among the points: 4x4, or (x, y, z, roll, pitch, yaw) in degrees.
        fields: More values for each point, by name, such as `ring`.
        fill: Closes small holes. The channel `fill_mask` marks them.
        find_rings: Whether the points are searched for their rings and for the sensor's place, as a file is.
            By default those on the host are. Those on a GPU are not, so that the call only queues work on the
            current stream: with beam rows, each then takes the row of its `ring`, or of its nearest beam.
        backend: "cuda" projects points that are on the host on the GPU.
        **options: The command's, such as `width`, `fov_up`, `max_range` or `lossless`.

    >>> points = np.array([[10, 0, 0], [20, 0, 0], [0, 5, -1]], np.float32)
    >>> image = project(points, sensor="semantickitti")
    >>> image.range.shape, image.counts
    ((64, 2048), Counts(kept=2, hidden=1, outside=0, invalid=0))
    >>> row, column = image.pixel[0]
    >>> float(image.range[row, column])
    10.0
    """
    scans, place = scans_and_place([points])
    named = {name: [values] for name, values in fields.items()} if fields else {}
    poses = None if pose is None else as_pose(pose)
    inputs = Inputs(
        scans, "points", named, poses, sensor, options, find_rings, uses_cuda(place, backend), place
    )

    projector = None if fill else inputs.in_place_projector(place)
    native = None if projector is None else inputs.native(place)
    if projector is not None and native is not None and projector.native.reads_in_place(native):
        image = Image(projector.native.image(native, place.empty), projector.sensor, place, place)
        image.pixel, image._is_in_place = image._pixels(), True
    else:
        whole = _native_image(inputs, fill)
        image = Image(whole.arrays(), Sensor._of(whole.sensor()), HOST, place)
        image._is_in_place = False
        vars(image)["_native"] = whole
    image._inputs, image._is_filled = inputs, fill
    return image


def unproject(
    image: Image | PathLike | Array, sensor: SensorLike | None = None, *, pose: ArrayLike | None = None
) -> Cloud:
    """A point for each filled pixel, in the frame of the original cloud.

    An `Image` gives its very points, and a file what `rangeloom unproject` does. An array of ranges, such as
    a network's output, needs its `sensor`, and gives points through the pixels' centres.

    >>> ranges = np.full((64, 2048), -1, np.float32)
    >>> ranges[6, 1024] = 10
    >>> np.round(unproject(ranges, "semantickitti").xyz, 1) + 0
    array([[10.,  0.,  0.]], dtype=float32)
    """
    is_array = not isinstance(image, Image | str | os.PathLike)
    if not is_array and (sensor is not None or pose is not None):
        raise UsageError("an Image or a file has its own sensor and pose")
    if isinstance(image, Image):
        return Cloud._of(image._native.points())
    if not is_array:
        return Cloud._of(_core.unproject_file(as_path(image)))
    if sensor is None:
        raise UsageError("an array of ranges needs its sensor")
    ranges: Any = np.ascontiguousarray(to_host(image) if place_of(image) is not HOST else image, np.float32)
    rows = as_pose(np.eye(4) if pose is None else pose)
    return Cloud._of(_core.unproject_ranges(ranges, as_sensor(sensor)._native, rows))
