"""Sensor models and label maps, and the keywords that hold them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from rangeloom import _core
from rangeloom._arrays import to_host
from rangeloom._options import LabelMapLike, PathLike, SensorLike, ViewOptions
from rangeloom._poses import as_pose

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Sensor:
    """How directions map to pixels. It never changes, and it pickles.

    Wherever a call takes `sensor`, it also takes a preset's name, or the path of a saved model or of a
    maker's calibration file. `fit_sensor` fits one to data.

    >>> Sensor("semantickitti", width=1024).shape
    (64, 1024)
    >>> Sensor(width=900, height=32, fov_up=10, fov_down=-30).has_beams
    False
    >>> Sensor(width=1800, elevations=[-3, -1, 1, 3]).elevations  # the place of each is its ring number
    array([ 3.,  1., -1., -3.])
    """

    def __init__(
        self,
        base: SensorLike | None = None,
        *,
        elevations: Sequence[float] | None = None,
        **options: Unpack[ViewOptions],
    ) -> None:
        beams = None if elevations is None else [float(angle) for angle in elevations]
        self._take(_core.Sensor.of(native_options({**options, "sensor": base}), beams))

    def _take(self, native: _core.Sensor) -> None:
        self._native = native
        self._state: tuple[Any, ...] = native.state()
        self._key = self._state[:-1]  # where it came from does not matter

    @classmethod
    def _of(cls, native: _core.Sensor) -> Sensor:
        sensor = cls.__new__(cls)
        sensor._take(native)
        return sensor

    @staticmethod
    def presets() -> list[str]:
        """The names that `sensor` takes."""
        return _core.Sensor.presets()

    def save(self, path: PathLike) -> None:
        """Writes a .json, which `sensor` and the commands' --sensor take."""
        self._native.save(path)

    @property
    def width(self) -> int:
        return self._native.width

    @property
    def height(self) -> int:
        return self._native.height

    @property
    def layers(self) -> int:
        return self._native.layers

    @property
    def shape(self) -> tuple[int, ...]:
        """Of an image: (H, W), after the layers if there are several."""
        return (self.layers, self.height, self.width)[self.layers == 1 :]

    @property
    def fov_up(self) -> float:
        """The elevation of the top edge, in degrees."""
        return self._native.fov_up

    @property
    def fov_down(self) -> float:
        return self._native.fov_down

    @property
    def fov_left(self) -> float:
        """The azimuth of the left edge, in degrees. Left is positive."""
        return self._native.fov_left

    @property
    def fov_right(self) -> float:
        return self._native.fov_right

    @property
    def min_range(self) -> float:
        return self._native.min_range

    @property
    def max_range(self) -> float:
        return self._native.max_range

    @property
    def outside(self) -> str:
        """What becomes of points above or below the view: "drop" or "clamp"."""
        return self._native.outside

    @property
    def has_beams(self) -> bool:
        """Whether each row is one beam's. Otherwise the rows are evenly spaced."""
        return self._native.has_beams

    @property
    def elevations(self) -> NDArray[np.float64]:
        """Of each row, from the top, in degrees."""
        return np.array(self._native.elevations())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sensor) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._take(_core.Sensor.of_state(*state))

    def __repr__(self) -> str:
        size = " x ".join(map(str, self.shape))
        rows = "beams" if self.has_beams else "even rows"
        return f"<Sensor {size}, {rows} from {self.fov_up:+.2f}° to {self.fov_down:+.2f}°>"


class LabelMap:
    """From a data set's labels to a network's classes, and back.

    It is read from SemanticKITTI's YAML (`learning_map`, `learning_map_inv` and `learning_ignore`), or made
    from that file's dict, or from a dict of each label's class.
    A class that `inverse` lacks goes back to its least label. `ignored` classes have no vote.

    >>> LabelMap({0: 0, 10: 1, 252: 1, 40: 2}, ignored=[0]).classes
    [0, 1, 2]
    """

    def __init__(
        self,
        source: PathLike | Mapping[Any, Any],
        inverse: Mapping[int, int] | None = None,
        ignored: Iterable[int] | Mapping[int, bool] | None = None,
    ) -> None:
        classes: Any = source
        stored = None
        if isinstance(source, str | os.PathLike):
            stored = _core.LabelMap.load(source)
            classes = stored.class_of_label
            inverse = stored.label_of_class if inverse is None else inverse
            ignored = stored.ignored if ignored is None else ignored
        elif isinstance(source, Mapping) and "learning_map" in source:
            inverse = source.get("learning_map_inv") if inverse is None else inverse
            ignored = source.get("learning_ignore") if ignored is None else ignored
            classes = source["learning_map"]
        if isinstance(ignored, Mapping):
            ignored = [of_class for of_class, is_ignored in ignored.items() if is_ignored]
        try:
            self._native = _core.LabelMap.of(
                dict(classes), dict(inverse or {}), set(() if ignored is None else ignored)
            )
        except TypeError:
            raise TypeError("a label map is the path of a YAML file, or a dict of whole numbers") from None
        if stored is not None:
            self.__setstate__((stored.names, stored.colours, stored.only_names_labels))

    @property
    def classes(self) -> list[int]:
        return sorted(set(self._native.class_of_label.values()))

    def _parts(self) -> tuple[dict[int, int], dict[int, int], set[int]]:
        return self._native.class_of_label, self._native.label_of_class, self._native.ignored

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LabelMap) and self._parts() == other._parts()

    def __reduce__(self) -> tuple[Any, ...]:
        native = self._native
        return LabelMap, self._parts(), (native.names, native.colours, native.only_names_labels)

    def __setstate__(self, state: tuple[dict[int, str], dict[int, int], bool]) -> None:
        self._native.names, self._native.colours, self._native.only_names_labels = state

    def __repr__(self) -> str:
        return f"<LabelMap of {len(self._native.class_of_label)} labels to {len(self.classes)} classes>"


_presets: dict[str, Sensor] = {}


def as_sensor(sensor: SensorLike) -> Sensor:
    """A file is read each time, since it may have changed."""
    if isinstance(sensor, Sensor):
        return sensor
    if isinstance(sensor, str) and sensor in _presets:
        return _presets[sensor]
    if not isinstance(sensor, str | os.PathLike):
        raise TypeError(f"sensor takes a Sensor, a preset's name or a path, not {type(sensor).__name__}")
    name = os.fspath(sensor)
    found = Sensor._of(_core.Sensor.named(name))
    if "." not in name:
        _presets[name] = found
    return found


def as_label_map(labels: LabelMapLike) -> LabelMap:
    return labels if isinstance(labels, LabelMap) else LabelMap(labels)


def as_list(values: Any) -> list[Any]:
    """From one number, or from several in any container."""
    if isinstance(values, list | tuple | range):
        return list(values)
    return list(to_host(values).reshape(-1).tolist())


_MAY_BE_NONE = {"sensor", "label_map", "pose", "extrinsic", "mean", "std", "gap", "empty", "empty_label"}


def native_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords in the types that the library takes. It checks them, and refuses unknown ones."""
    native = {}
    for name, value in options.items():
        if value is None and name in _MAY_BE_NONE:
            continue
        native[name] = value
        if name == "sensor":
            native[name] = as_sensor(value)._native
        elif name == "label_map":
            native[name] = as_label_map(value)._native
        elif name in ("pose", "extrinsic"):
            native[name] = as_pose(value, name)
        elif name in ("mean", "std", "gap"):
            native[name] = as_list(value)
        elif name == "channel" and isinstance(value, list | tuple):
            native[name] = ",".join(value)
    return native
