"""Writes recordings with the package rosbags, which shares no code with Rangeloom."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

START_NS = 1_700_000_000_123_456_789
STEP_NS = 100_000_000
DATATYPES = {"i1": 1, "u1": 2, "i2": 3, "u2": 4, "i4": 5, "u4": 6, "f4": 7, "f8": 8}
KINDS = {  # the file's name, its storage and its compression
    "bag": ("drive.bag", None, None),
    "bag-lz4": ("drive.bag", None, "LZ4"),
    "bag-bz2": ("drive.bag", None, "BZ2"),
    "mcap": ("drive", "MCAP", None),
    "mcap-chunks": ("drive", "MCAP", "STORAGE"),
    "mcap-file": ("drive", "MCAP", "FILE"),
    "db3": ("drive", "SQLITE3", None),
    "db3-file": ("drive", "SQLITE3", "FILE"),
    "db3-messages": ("drive", "SQLITE3", "MESSAGE"),
}


def stamp_of(frame: float) -> int:
    return START_NS + round(frame * STEP_NS)


def rotation_about(axis: int, degrees: float) -> np.ndarray:
    pose, a, b = np.eye(4), (axis + 1) % 3, (axis + 2) % 3
    pose[a, a] = pose[b, b] = np.cos(np.radians(degrees))
    pose[b, a] = np.sin(np.radians(degrees))
    pose[a, b] = -pose[b, a]
    return pose


def shifted(x: float, y: float, z: float) -> np.ndarray:
    pose = np.eye(4)
    pose[:3, 3] = x, y, z
    return pose


def quaternion_xyzw(pose: np.ndarray) -> np.ndarray:
    """Of a turn of less than 180 degrees."""
    w = np.sqrt(1 + np.trace(pose[:3, :3])) / 2
    skew = pose[:3, :3] - pose[:3, :3].T
    return np.array([skew[2, 1] / (4 * w), skew[0, 2] / (4 * w), skew[1, 0] / (4 * w), w])


def records_of(points: np.ndarray) -> np.ndarray:
    """x, y, z and intensity, as PointCloud2 holds them."""
    dtype = np.dtype([(name, "<f4") for name in ("x", "y", "z", "intensity")])
    return np.ascontiguousarray(points, "<f4").view(dtype)[:, 0]


class Bag:
    """Use it in a `with` statement. A message is logged 30 ms after its stamp, unless `logged` says when."""

    def __init__(self, folder: Path, kind: str = "mcap") -> None:
        name, storage, compression = KINDS[kind]
        folder.mkdir(exist_ok=True, parents=True)
        self.path = folder / name
        self.is_ros1 = storage is None
        self.store = get_typestore(Stores.ROS1_NOETIC if self.is_ros1 else Stores.ROS2_HUMBLE)
        self.connections: dict[str, Any] = {}
        if self.is_ros1:
            transforms = "geometry_msgs/TransformStamped[] transforms"
            self.store.register(get_types_from_msg(transforms, "tf2_msgs/msg/TFMessage"))
            self.writer: Any = rosbag1.Writer(self.path)
            if compression:
                self.writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
        else:
            self.writer = rosbag2.Writer(self.path, version=8, storage_plugin=rosbag2.StoragePlugin[storage])
            if compression:
                self.writer.set_compression(
                    rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD
                )

    def __enter__(self) -> "Bag":
        self.writer.open()
        return self

    def __exit__(self, *error: object) -> None:
        self.writer.close()

    def make(self, type_name: str, /, *values: Any, **fields: Any) -> Any:
        package, name = type_name.split("/")
        return self.store.types[f"{package}/msg/{name}"](*values, **fields)

    def header(self, stamp: int, frame: str) -> Any:
        time = self.make("builtin_interfaces/Time", *divmod(stamp, 10**9))
        return self.make(
            "std_msgs/Header", stamp=time, frame_id=frame, **({"seq": 7} if self.is_ros1 else {})
        )

    def serialised(self, message: Any, little_endian: bool = True) -> bytes:
        if self.is_ros1:
            return bytes(self.store.serialize_ros1(message, message.__msgtype__))
        return bytes(self.store.serialize_cdr(message, message.__msgtype__, little_endian=little_endian))

    def write(self, topic: str, logged: int, message: Any, data: bytes | None = None) -> None:
        if topic not in self.connections:
            self.connections[topic] = self.writer.add_connection(
                topic, message.__msgtype__, typestore=self.store
            )
        self.writer.write(self.connections[topic], logged, data or self.serialised(message))

    def cloud_message(
        self, stamp: int, records: np.ndarray, frame: str = "lidar", row_padding: int = 0
    ) -> Any:
        rows = np.atleast_2d(records)
        fields = [
            self.make(
                "sensor_msgs/PointField", name, offset, DATATYPES[kind.base.str[1:]], int(np.prod(kind.shape))
            )
            for name, (kind, offset) in rows.dtype.fields.items()
        ]
        data = np.pad(rows.view(np.uint8), ((0, 0), (0, row_padding)))
        is_big = rows.dtype["x"].byteorder == ">"
        sizes = (rows.itemsize, data.shape[1], data.ravel(), False)
        return self.make(
            "sensor_msgs/PointCloud2", self.header(stamp, frame), *rows.shape, fields, is_big, *sizes
        )

    def cloud(
        self, stamp: int, records: np.ndarray, topic: str = "/points", logged: int = 0, **how: Any
    ) -> None:
        self.write(topic, logged or stamp + 30_000_000, self.cloud_message(stamp, records, **how))

    def _pose(self, pose: np.ndarray, kind: str, position: str) -> Any:
        turn = self.make("geometry_msgs/Quaternion", *quaternion_xyzw(pose))
        return self.make(f"geometry_msgs/{kind}", self.make(f"geometry_msgs/{position}", *pose[:3, 3]), turn)

    def transforms(
        self, stamp: int, links: Iterable[tuple[str, str, np.ndarray]], topic: str = "/tf"
    ) -> None:
        stamped = [
            self.make(
                "geometry_msgs/TransformStamped",
                self.header(stamp, parent),
                child,
                self._pose(pose, "Transform", "Vector3"),
            )
            for parent, child, pose in links
        ]
        self.write(topic, stamp, self.make("tf2_msgs/TFMessage", stamped))

    def pose(self, stamp: int, pose: np.ndarray, topic: str = "/pose", parent: str = "map") -> None:
        placed = self._pose(pose, "Pose", "Point")
        self.write(topic, stamp, self.make("geometry_msgs/PoseStamped", self.header(stamp, parent), placed))

    def odometry(self, stamp: int, pose: np.ndarray, topic: str = "/odom", child: str = "base_link") -> None:
        still = self.make("geometry_msgs/Vector3", 0, 0, 0)
        twist = self.make(
            "geometry_msgs/TwistWithCovariance", self.make("geometry_msgs/Twist", still, still), np.zeros(36)
        )
        placed = self.make(
            "geometry_msgs/PoseWithCovariance", self._pose(pose, "Pose", "Point"), np.zeros(36)
        )
        self.write(
            topic, stamp, self.make("nav_msgs/Odometry", self.header(stamp, "odom"), child, placed, twist)
        )
