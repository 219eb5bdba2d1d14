#!/usr/bin/env python3
"""Times Rangeloom beside rosbags and laspy, on files that it writes into FOLDER if they are not there.

scripts/compare_formats.py FOLDER [GIGABYTES]

It needs the packages that scripts/test installs, the built package on PYTHONPATH, and GNU time.
"""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import laspy
import numpy as np
from compare import numpy_image
from rosbags.highlevel import AnyReader

import rangeloom as rl

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "rangeloom"
KINDS = ("bag", "bag-lz4", "mcap", "mcap-chunks", "db3")
SCANS, LAS_POINTS = 100, 20_000_000
POINT = np.dtype(
    {  # as Velodyne's driver publishes it
        "names": ["x", "y", "z", "intensity", "ring", "time"],
        "formats": ["<f4", "<f4", "<f4", "<f4", "<u2", "<f4"],
        "offsets": [0, 4, 8, 16, 20, 24],
        "itemsize": 32,
    }
)


def write_recording(folder: Path, kind: str, gigabytes: float) -> None:
    """A simulated drive of an HDL-64, forth and back until the clouds have that size, with poses on /tf."""
    sys.path.append(str(ROOT / "tests" / "python"))
    bags = import_module("bags")
    if not (drive := folder.parent / "scans").exists():
        subprocess.run([PROGRAM, "simulate", "--drive", str(SCANS), "-o", drive], check=True)
    sequence, clouds = rl.Sequence(drive, drive / "true_poses.txt"), []
    for scan in sequence:
        records = np.zeros(len(scan), POINT)
        records["x"], records["y"], records["z"] = np.nan_to_num(scan.xyz).T
        records["intensity"] = scan.fields["intensity"]
        records["ring"] = rl.project(scan).pixel[:, 0].clip(0)
        records["time"] = np.arctan2(records["y"], records["x"]) / (20 * np.pi)
        clouds.append((records, scan.pose))
    with bags.Bag(folder, kind) as bag:
        for frame in range(int(gigabytes * 1e9 / clouds[0][0].nbytes)):
            records, pose = clouds[min(frame % (2 * SCANS), 2 * SCANS - 1 - frame % (2 * SCANS))]
            bag.transforms(bags.stamp_of(frame), [("odom", "lidar", pose)])
            bag.cloud(bags.stamp_of(frame), records)


def export_with_rosbags(recording: Path, output: Path) -> None:
    output.mkdir()
    with AnyReader([recording]) as reader:
        clouds = [connection for connection in reader.connections if connection.topic == "/points"]
        for frame, (connection, _, data) in enumerate(reader.messages(clouds)):
            message = reader.deserialize(data, connection.msgtype)
            points = message.data.view(np.float32).reshape(-1, message.point_step // 4)[:, :3]
            with np.errstate(invalid="ignore"):
                np.save(output / f"{frame:06}.npy", numpy_image(points))


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_recording(folder: Path, kind: str, gigabytes: float) -> None:
    if not folder.exists():
        write_recording(folder, kind, gigabytes)
    recording, output, memory = next(folder.glob("drive*")), folder.parent / "images", folder / "memory.txt"

    def exporting(work: Callable[[], object]) -> float:
        shutil.rmtree(output, ignore_errors=True)
        return seconds(work)

    def run(*arguments: str | Path) -> Callable[[], object]:
        command = ["time", "-f", "%M", "-o", memory, PROGRAM, *arguments]
        return lambda: subprocess.run([str(part) for part in command], check=True, capture_output=True)

    theirs = exporting(lambda: export_with_rosbags(recording, output))
    first = seconds(run("project", recording, "--frames", "0:1", "-o", folder / "first.npy"))
    print(f"{kind}: first frame {first:.2f} s; rosbags and NumPy {theirs:.1f} s", end="")
    for name, options in (
        ("no options", []),
        ("the same image", ["--sensor", "semantickitti", "--outside", "drop"]),
    ):
        ours = exporting(run("project", recording, *options, "-o", output))
        print(
            f"; {name} {ours:.1f} s ({theirs / ours:.1f}x, {int(memory.read_text()) * 1.024e-3:.0f} MB)",
            end="",
        )
    print(flush=True)


def compare_las(path: Path, point_format: int) -> None:
    if not path.exists():
        header = laspy.LasHeader(point_format=point_format)
        header.offsets = [500_000, 4_000_000, 0]
        las = laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(LAS_POINTS, header=header))
        las.X, las.Y, las.Z, las.intensity = np.random.default_rng(0).integers(1, 60_000, (4, LAS_POINTS))
        las.write(path)

    def coordinates() -> object:
        las = laspy.read(path)
        return [np.asarray(axis) for axis in (las.x, las.y, las.z)]

    ways = {
        "Rangeloom": lambda: rl.read(path),
        "laspy.read": lambda: laspy.read(path),
        "with x, y, z": coordinates,
    }
    times = {name: statistics.median(seconds(way) for _ in range(7)) for name, way in ways.items()}
    print(
        f"LAS format {point_format}:",
        "; ".join(f"{name} {time:.3f} s" for name, time in times.items()),
        flush=True,
    )


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True, parents=True)
    for point_format in 1, 7:
        compare_las(folder / f"format{point_format}.las", point_format)
    for kind in KINDS:
        compare_recording(folder / kind, kind, float(sys.argv[2]) if len(sys.argv) == 3 else 4)


if __name__ == "__main__":
    main()
