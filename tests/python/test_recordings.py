"""Recordings that rosbags and mcap wrote, against the same scans as files."""

import os
import pickle
import shutil
import sqlite3
import struct
from pathlib import Path

import numpy as np
import pytest
import zstandard
from mcap.writer import CompressionType, IndexType, Writer

import rangeloom as rl
from bags import KINDS, Bag, records_of, rotation_about, shifted, stamp_of
from support import assert_same_bits, files_in, points_of, refusal, run, scans_of

MOUNT = shifted(1.2, -0.1, 1.8) @ rotation_about(2, 30) @ rotation_about(1, 5)


@pytest.fixture(scope="module")
def scans(drive: Path) -> list[np.ndarray]:
    return [points_of(path) for path in scans_of(drive)]


@pytest.fixture(scope="module")
def poses(drive: Path) -> np.ndarray:
    """Of the LiDAR, in a world that is not its first frame."""
    return shifted(40, -25, 2) @ rotation_about(2, 50) @ rl.Sequence(drive, drive / "true_poses.txt").poses


def body_of(pose: np.ndarray) -> np.ndarray:
    return pose @ np.linalg.inv(MOUNT)


def start_drive(bag: Bag, scans: list[np.ndarray]) -> None:
    """The clouds, and the LiDAR's place in two messages."""
    plate = shifted(0.5, 0, 1)
    bag.transforms(0, [("/base_link", "/plate", plate)], "/tf_static")
    bag.transforms(0, [("plate", "lidar", np.linalg.inv(plate) @ MOUNT)], "/tf_static")
    for frame, points in enumerate(scans):
        bag.cloud(stamp_of(frame), records_of(points))


def write_drive(folder: Path, kind: str, scans: list[np.ndarray], poses: np.ndarray) -> Path:
    with Bag(folder, kind) as bag:
        start_drive(bag, scans)
        for frame, pose in enumerate(poses[: len(scans)]):
            bag.transforms(stamp_of(frame), [("odom", "base_link", body_of(pose))])
    return bag.path


def assert_same_points(cloud: rl.Cloud, points: np.ndarray) -> None:
    has_return = points[:, :3].any(axis=1)
    assert_same_bits(cloud.xyz[has_return], points[has_return, :3])
    assert_same_bits(cloud.fields["intensity"], points[:, 3])


@pytest.mark.parametrize("kind", KINDS)
def test_every_container_gives_the_scans_their_stamps_and_their_poses(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray, kind: str
) -> None:
    path = write_drive(tmp_path, kind, scans[:4], poses)
    before = files_in(tmp_path)
    sequence = pickle.loads(pickle.dumps(rl.Sequence(path)))
    assert sequence.names == ["000000", "000001", "000002", "000003"]
    np.testing.assert_allclose(sequence.poses, poses[:4], atol=1e-9)
    np.testing.assert_allclose(
        sequence.times, [stamp_of(frame) / 1e9 for frame in range(4)], rtol=0, atol=1e-6
    )
    for scan, points in zip(sequence, scans, strict=False):
        assert_same_points(scan, points)
    assert [(topic.name, topic.messages) for topic in rl.topics(path)] == [
        ("/points", 4),
        ("/tf", 4),
        ("/tf_static", 2),
    ]
    assert files_in(tmp_path) == before


def test_the_commands_give_what_they_give_for_the_same_scans_as_files(
    tmp_path: Path, drive: Path, scans: list[np.ndarray], poses: np.ndarray
) -> None:
    recording = next(write_drive(tmp_path, "mcap-chunks", scans, poses).glob("*.mcap"))
    np.savetxt(tmp_path / "lidar.txt", poses[:, :3].reshape(-1, 12))
    as_files = (drive, "--poses", tmp_path / "lidar.txt", "--poses-in", "lidar")
    for name, inputs in ("bag", (recording,)), ("files", as_files):
        run("merge", *inputs, "-o", tmp_path / f"{name}.pcd")
        run("clean", *inputs, "-o", tmp_path / f"{name}-cleaned")
        run("project", inputs[0], "--frames", "2:5", "-o", tmp_path / f"{name}-images")
    np.testing.assert_allclose(
        rl.read(tmp_path / "bag.pcd").xyz, rl.read(tmp_path / "files.pcd").xyz, atol=1e-4
    )
    assert files_in(tmp_path / "bag-cleaned/labels") == files_in(tmp_path / "files-cleaned/labels")
    images = tmp_path / "bag-images"
    assert sorted(path.stem for path in images.glob("*.npy")) == ["000002", "000003", "000004"]
    assert (images / "000003.npy").read_bytes() == (tmp_path / "files-images/000003.npy").read_bytes()
    for folder in images, tmp_path / "bag-cleaned":
        stamps = [int(line.replace(".", "")) for line in (folder / "times.txt").read_text().split()]
        assert stamps == [stamp_of(frame) for frame in range(len(scans))]
    assert run("project", recording, "--frames", "2:6", "-o", images, "--skip-existing")["skipped"] == 3

    run("clean", recording, "--frames", "1:5", "--scans", "-o", tmp_path / "again")
    np.testing.assert_allclose(rl.Sequence(tmp_path / "again").poses, poses[1:5], atol=1e-6)
    rl.write(recording.parent / "map.pcd", scans[0])
    assert len(rl.Sequence(recording.parent)) == len(scans)

    assert run("check", recording)["median_error_m"] < 0.05
    run("align", recording, "-o", tmp_path / "aligned.txt")
    np.testing.assert_allclose(rl.Sequence(recording, tmp_path / "aligned.txt").poses, poses, atol=0.05)
    assert "12 frames" in refusal("project", recording, "-o", tmp_path / "one.npy")
    assert run("project", recording, "--frames", "7:8", "-o", tmp_path / "one.npy")["points"] == len(scans[7])
    assert_same_points(rl.read(recording, frame=7), scans[7])


def test_stamps_never_replace_the_times_of_a_user(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray
) -> None:
    path = write_drive(tmp_path, "bag", scans[:3], poses)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/times.txt").write_text("0.0\n0.1\n")
    for command in "project", "clean":
        assert "would replace this file" in refusal(command, path, "-o", tmp_path / "out")
    assert files_in(tmp_path / "out") == {"times.txt": b"0.0\n0.1\n"}


def test_of_several_ways_to_the_poses_the_scans_choose(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray
) -> None:
    with Bag(tmp_path) as bag:
        start_drive(bag, scans)
        for frame, pose in enumerate(poses):
            slipping = body_of(pose) @ shifted(0.08 * frame, 0, 0) @ rotation_about(2, 0.2 * frame)
            bag.transforms(stamp_of(frame), [("odom", "base_link", slipping)])
            bag.odometry(stamp_of(frame), slipping, "/wheels")
            bag.pose(stamp_of(frame), pose, "/slam")
        bag.pose(stamp_of(3), shifted(9, 9, 0), "/goal")
    sequence = rl.Sequence(bag.path)
    np.testing.assert_allclose(sequence.poses, poses, atol=1e-9)
    assert "poses from '/slam', of 'lidar' in 'map'" in sequence.notes[0]
    assert "'/wheels'" in rl.Sequence(bag.path, "wheels").notes[0]
    assert "'/goal', '/slam', '/tf'" in refusal(
        "merge", bag.path, "--poses", "/nothing", "-o", tmp_path / "map.pcd"
    )


def test_poses_are_interpolated_and_a_seldom_correction_holds(
    tmp_path: Path, scans: list[np.ndarray]
) -> None:
    def body_at(frame: float) -> np.ndarray:
        return shifted(frame, 0, 0) @ rotation_about(2, 2 * frame)

    correction = shifted(100, 0, 0) @ rotation_about(2, 90)
    with Bag(tmp_path, "bag") as bag:
        start_drive(bag, scans[:6])
        for frame in np.arange(0.7, 6, 0.4):
            bag.transforms(stamp_of(frame), [("odom", "base_link", body_at(frame))])
        for frame, height in (-10, 0), (10, 2):
            bag.transforms(stamp_of(frame), [("map", "odom", shifted(0, 0, height) @ correction)])
    sequence = rl.Sequence(bag.path, trust_poses=True)
    assert (sequence.left_out, sequence.names[0]) == (["000000"], "000001")
    expected = [shifted(0, 0, 1 + frame / 10) @ correction @ body_at(frame) @ MOUNT for frame in range(1, 6)]
    np.testing.assert_allclose(sequence.poses, expected, atol=1e-4)
    assert_same_points(sequence[0], scans[1])
    merged = run("merge", bag.path, "--frames", "2:3", "--trust-poses", "-o", tmp_path / "map.pcd")
    assert merged["points"] == len(scans[2])


def test_a_missing_link_is_confirmed_by_the_scans_or_given(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray
) -> None:
    for name, body_poses in ("same", poses), ("turned", body_of(poses)):
        with Bag(tmp_path / name) as bag:
            for frame, pose in enumerate(body_poses):
                bag.cloud(stamp_of(frame), records_of(scans[frame]))
                bag.odometry(stamp_of(frame), pose)
    assert "taken to be one" in run("merge", tmp_path / "same/drive", "-o", tmp_path / "map.pcd")["notes"][0]
    assert "--extrinsic" in refusal("merge", bag.path, "-o", tmp_path / "map.pcd")
    np.testing.assert_allclose(rl.Sequence(bag.path, extrinsic=MOUNT).poses, poses, atol=1e-9)


@pytest.mark.parametrize(("stored_in_world", "has_poses"), [(True, True), (True, False), (False, True)])
def test_clouds_that_name_a_world_frame_are_moved_only_if_they_are_not_there(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray, stored_in_world: bool, has_poses: bool
) -> None:
    clouds = [points[points[:, :3].any(axis=1)] for points in scans[:6]]
    in_world = [
        np.c_[points[:, :3] @ pose[:3, :3].T + pose[:3, 3], points[:, 3]]
        for points, pose in zip(clouds, poses, strict=False)
    ]
    with Bag(tmp_path) as bag:
        for frame, points in enumerate(in_world if stored_in_world else clouds):
            bag.cloud(stamp_of(frame), records_of(points), frame="odom")
            if has_poses:
                bag.odometry(stamp_of(frame), poses[frame])
    run("merge", bag.path, "-o", tmp_path / "map.pcd")
    np.testing.assert_allclose(rl.read(tmp_path / "map.pcd").xyz, np.vstack(in_world)[:, :3], atol=1e-4)


def test_a_frames_name_alone_does_not_pile_scans_up(tmp_path: Path, scans: list[np.ndarray]) -> None:
    with Bag(tmp_path) as bag:
        for frame, points in enumerate(scans):
            bag.cloud(stamp_of(frame), records_of(points), frame="map")
    assert "no poses were found" in refusal("merge", bag.path, "-o", tmp_path / "map.pcd")


def test_poses_on_another_clock_are_refused_with_both_times(
    tmp_path: Path, scans: list[np.ndarray], poses: np.ndarray
) -> None:
    with Bag(tmp_path) as bag:
        start_drive(bag, scans[:3])
        for frame in range(3):
            bag.odometry(stamp_of(frame + 1000), body_of(poses[frame]))
    assert "no pose at the stamp of any cloud" in refusal("merge", bag.path, "-o", tmp_path / "map.pcd")


@pytest.mark.parametrize(("kind", "order"), [("bag", "<"), ("db3", "<"), ("mcap", ">")])
def test_padded_unaligned_and_organised_points_keep_every_field(
    tmp_path: Path, kind: str, order: str
) -> None:
    formats = ["u1", "f4", "f4", "f4", "f8", "3i2"]
    layout = {
        "names": ["ring", "x", "y", "z", "my time", "echoes"],
        "offsets": [0, 1, 5, 9, 15, 23],
        "itemsize": 31,
    }
    records = np.zeros((3, 5), np.dtype({**layout, "formats": formats}).newbyteorder(order))
    for name in layout["names"]:
        records[name] = np.random.default_rng(len(name)).uniform(1, 99, records[name].shape)
    with Bag(tmp_path, kind) as bag:
        message = bag.cloud_message(0, records, row_padding=7)
        bag.write("/points", stamp_of(5), message, bag.serialised(message, little_endian=order == "<"))
    scan = rl.Sequence(bag.path)[0]
    assert scan.time == pytest.approx(stamp_of(5) / 1e9, abs=1e-6)  # it has no stamp of its own
    np.testing.assert_array_equal(scan.xyz, np.stack([records[axis].ravel() for axis in "xyz"], 1))
    for name in "ring", "my time", "echoes":
        np.testing.assert_array_equal(scan.fields[name].ravel(), records[name].ravel())
    scan.write(tmp_path / "scan.pcd")
    assert list(rl.read(tmp_path / "scan.pcd").fields) == ["ring", "my_time", "echoes"]


def test_several_topics_want_a_choice_and_frames_follow_the_log(
    tmp_path: Path, scans: list[np.ndarray]
) -> None:
    odd = '/rear <b>"{x}"</b>, %s'
    with Bag(tmp_path, "bag") as bag:
        for frame in 2, 0, 1:
            bag.cloud(stamp_of(frame), records_of(scans[frame]), "/front")
        bag.cloud(stamp_of(0), records_of(scans[5]), odd)
    assert f"--topic from '/front', '{odd}'" in refusal("project", bag.path, "-o", tmp_path / "out")
    assert [topic["name"] for topic in run("info", bag.path)["topics"]] == ["/front", odd]
    assert run("info", bag.path, "--topic", odd)["points"] == len(scans[5])
    for scan, points in zip(rl.Sequence(bag.path, topic="front"), scans, strict=False):
        assert_same_points(scan, points)


def test_split_recordings_are_one_sequence_with_or_without_their_metadata(
    tmp_path: Path, scans: list[np.ndarray]
) -> None:
    folder = tmp_path / "split"
    folder.mkdir()
    for part, frames in (2, [0, 1]), (10, [2]):
        with Bag(tmp_path / str(part), "db3") as bag:
            for frame in frames:
                bag.cloud(stamp_of(frame), records_of(scans[frame]))
        shutil.move(bag.path / "drive.db3", folder / f"split_{part}.db3")
    (folder / "split_11.db3").touch()
    assert [len(scan) for scan in rl.Sequence(folder)] == [len(points) for points in scans[:3]]
    listing = "rosbag2_bagfile_information:\n  version: 3\n  relative_file_paths: [split/split_2.db3{}]\n"
    (folder / "metadata.yaml").write_text(listing.format(""))
    assert len(rl.Sequence(folder / "metadata.yaml")) == 2
    (folder / "metadata.yaml").write_text(listing.format(", split/split_3.db3"))
    assert "split_3.db3: it is missing" in refusal("info", folder)


def write_mcap(path: Path, messages: list[bytes], **options: object) -> None:
    with path.open("wb") as stream:
        writer = Writer(stream, **options)
        writer.start()
        channel = writer.register_channel(
            "/points", "cdr", writer.register_schema("sensor_msgs/msg/PointCloud2", "ros2msg", b"")
        )
        writer.add_attachment(0, 0, "notes", "text/plain", b"passed over")
        for frame, data in enumerate(messages):
            writer.add_message(channel, stamp_of(frame), data, 0)
        writer.finish()


def small_messages(folder: Path, count: int) -> tuple[list[np.ndarray], list[bytes]]:
    clouds = list(np.random.default_rng(1).uniform(1, 50, (count, 20_000, 4)).astype("f4"))
    bag = Bag(folder)
    return clouds, [
        bag.serialised(bag.cloud_message(stamp_of(i), records_of(points))) for i, points in enumerate(clouds)
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"use_chunking": False},
        {"compression": CompressionType.LZ4, "index_types": IndexType.NONE},
        {"repeat_channels": False, "repeat_schemas": False, "use_statistics": False, "chunk_size": 1},
    ],
)
def test_an_mcap_needs_no_chunks_index_or_summary(tmp_path: Path, options: dict[str, object]) -> None:
    clouds, messages = small_messages(tmp_path, 5)
    write_mcap(tmp_path / "plain.mcap", messages, **options)
    sequence = rl.Sequence(tmp_path / "plain.mcap")
    assert (len(sequence), sequence.notes) == (5, [])
    assert_same_points(sequence[4], clouds[4])


@pytest.mark.parametrize("kind", ["bag", "bag-lz4", "bag-bz2", "mcap", "mcap-chunks", "db3"])
def test_a_cut_recording_gives_every_whole_frame_with_a_note(tmp_path: Path, kind: str) -> None:
    clouds, _ = small_messages(tmp_path, 10)
    with Bag(tmp_path, kind) as bag:
        for frame, points in enumerate(clouds):
            bag.cloud(stamp_of(frame), records_of(points))
    path = bag.path if bag.is_ros1 else next(bag.path.glob("drive.*"))
    whole = path.stat().st_size
    # A database that is cut too early loses the page that leads to its first rows.
    for share in (0.99, 0.76) if kind == "db3" else (0.99, 0.76, 0.45):
        os.truncate(path, int(share * whole))
        sequence = rl.Sequence(path)
        # bzip2 gives nothing of a block that was cut, and its blocks are nearly three of these frames.
        assert (
            int(10 * share) - (3 if kind == "bag-bz2" else 0)
            <= len(sequence)
            <= int(10 * share) + (share == 0.99)
        )
        assert "cut short" in sequence.notes[0]
        for scan, points in zip(sequence, clouds, strict=False):
            assert_same_points(scan, points)


def test_the_open_chunk_of_a_killed_recorder_is_read(tmp_path: Path, scans: list[np.ndarray]) -> None:
    with Bag(tmp_path, "bag") as bag:
        for frame in range(2):
            bag.cloud(stamp_of(frame), records_of(scans[frame][:500]))
    data = bytearray(bag.path.read_bytes())
    at = data.index(b"index_pos=") + 10
    data[at : at + 8] = bytes(8)
    at = data.index(b"size=") + 5
    size = bytes(data[at : at + 4])
    data[at : at + 4] = bytes(4)
    at = data.index(size, at)
    data[at : at + 4] = bytes(4)
    (tmp_path / "killed.bag.active").write_bytes(data[: at + 4 + struct.unpack("<I", size)[0]])
    assert run("info", tmp_path / "killed.bag.active")["frames"] == 2


def test_frames_that_are_only_in_the_write_ahead_log_are_read(tmp_path: Path) -> None:
    clouds, messages = small_messages(tmp_path, 3)
    with Bag(tmp_path, "db3") as bag:
        bag.cloud(stamp_of(0), records_of(clouds[0]))
    database = sqlite3.connect(bag.path / "drive.db3", isolation_level=None)
    database.execute("PRAGMA journal_mode = WAL")
    for frame in 1, 2:
        database.execute(
            "INSERT INTO messages (topic_id, timestamp, data) VALUES (1, ?, ?)",
            (stamp_of(frame), messages[frame]),
        )
    shutil.copytree(bag.path, tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm", "*.yaml"))
    database.close()
    before = files_in(tmp_path / "killed")
    assert_same_points(rl.Sequence(tmp_path / "killed")[2], clouds[2])
    assert files_in(tmp_path / "killed") == before
    assert len(rl.Sequence(bag.path)) == 3  # still in that mode, with no log


def test_damage_and_lying_lengths_are_refused(tmp_path: Path) -> None:
    _, messages = small_messages(tmp_path, 2)
    path = tmp_path / "bad.mcap"
    write_mcap(path, messages, compression=CompressionType.NONE, chunk_size=1)
    path.write_bytes(path.read_bytes().replace(messages[1][-9:], bytes(9)))
    assert run("info", path)["frames"] == 2
    with pytest.raises(rl.FileError, match=r"frame 1: .*checksum"):
        rl.read(path, frame=1)

    write_mcap(path, [messages[0].replace(struct.pack("<II", 1, 20_000), struct.pack("<II", 1, 2**30))])
    assert "claims 1 by 1073741824 points" in refusal("info", path)

    def with_chunk(claimed: int, packed: bytes) -> Path:
        chunk = struct.pack("<QQQII4sQ", 0, 0, claimed, 0, 4, b"zstd", len(packed)) + packed
        magic = b"\x89MCAP0\r\n"
        path.write_bytes(
            magic + struct.pack("<BQ", 6, len(chunk)) + chunk + struct.pack("<BQ", 2, 20) + bytes(20) + magic
        )
        return path

    swelling = zstandard.compress(struct.pack("<BQ", 0x80, 91) + bytes(10**8))
    assert "past the limit of 512" in refusal("info", with_chunk(2**40, swelling))
    assert "more than the 100 bytes" in refusal("info", with_chunk(100, swelling))
