#!/usr/bin/env python3
"""Scores and times `rangeloom clean` and DUFOMap, one after the other, on sequences in the KITTI layout.

pip install dufomap
scripts/compare_dufomap.py SEQUENCE...      each with velodyne/, labels/, poses.txt and calib.txt

Rangeloom's time is that of the whole process, from files in to files out. DUFOMap's is only that of
its own calls, on scans that are already in memory.
"""

import argparse
import math
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from dufomap import dufomap
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Points = NDArray[np.float32]
Poses = NDArray[np.float64]

FIRST_MOVING_CLASS, LAST_MOVING_CLASS = 251, 259

# DUFOMap's voxel, its allowance for range noise, and the ranges that its example casts rays for.
VOXEL_M, NOISE_M, NEAREST_M, FARTHEST_M = 0.1, 0.2, 0.2, 50
POSE_ERROR_VOXELS = (1, 2)  # its paper has the first, and its example the second


def as_poses(rows: NDArray[np.float64]) -> Poses:
    poses = np.tile(np.eye(4), (rows.size // 12, 1, 1))
    poses[:, :3] = rows.reshape(-1, 3, 4)
    return poses


def lidar_poses(sequence: Path) -> Poses:
    lines = (sequence / "calib.txt").read_text().splitlines()
    numbers = next(line for line in lines if line.startswith("Tr")).split()[1:]
    to_camera = as_poses(np.array(numbers, dtype=np.float64))[0]
    poses: Poses = np.linalg.inv(to_camera) @ as_poses(np.loadtxt(sequence / "poses.txt")) @ to_camera
    return poses


def moving_in(labels: Path, names: list[str]) -> Mask:
    classes = np.concatenate([np.fromfile(labels / f"{name}.label", np.uint32) for name in names]) & 0xFFFF
    return (classes >= FIRST_MOVING_CLASS) & (classes <= LAST_MOVING_CLASS)


def run_rangeloom(program: str, sequence: Path, names: list[str]) -> tuple[Mask, float]:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [program, "clean", str(sequence.resolve()), "-o", folder, "--backend", "cpu"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        return moving_in(Path(folder) / "labels", names), seconds


def run_dufomap(scans: list[Points], poses: Poses, pose_error_voxels: int) -> tuple[Mask, float]:
    ranges = [np.linalg.norm(scan, axis=1) for scan in scans]
    in_range = [scan[(r > NEAREST_M) & (r < FARTHEST_M)] for scan, r in zip(scans, ranges, strict=True)]
    start = time.perf_counter()
    voids = dufomap(VOXEL_M, NOISE_M, pose_error_voxels, num_threads=len(os.sched_getaffinity(0)))
    for scan, pose in zip(in_range, poses, strict=True):
        voids.run(scan, pose, cloud_transform=True)
    voids.oncePropagateCluster(if_propagate=True, if_cluster=False)
    removed = [
        voids.segment(scan, pose, cloud_transform=True) for scan, pose in zip(scans, poses, strict=True)
    ]
    seconds = time.perf_counter() - start
    return np.concatenate(removed) > 0, seconds


def report(tool: str, moving: Mask, removed: Mask, seconds: float) -> None:
    static_accuracy = 100 * float(np.mean(~removed[~moving]))
    dynamic_accuracy = 100 * float(np.mean(removed[moving])) if moving.any() else math.nan
    mean = math.sqrt(static_accuracy * dynamic_accuracy)
    scores = f"SA {static_accuracy:6.2f}  DA {dynamic_accuracy:6.2f}  AA {mean:6.2f}"
    print(f"  {tool:16} {scores}  {seconds:7.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sequences", nargs="+", type=Path, metavar="SEQUENCE")
    parser.add_argument("--program", default=str(Path(__file__).parent.parent / "build" / "rangeloom"))
    arguments = parser.parse_args()
    for sequence in arguments.sequences:
        files = sorted((sequence / "velodyne").glob("*.bin"))
        if not files:
            parser.error(f"{sequence} has no velodyne/*.bin")
        names = [file.stem for file in files]
        scans = [np.fromfile(file, np.float32).reshape(-1, 4)[:, :3] for file in files]
        poses = lidar_poses(sequence)[: len(scans)]
        moving = moving_in(sequence / "labels", names)
        print(f"{sequence}: {len(scans)} scans", flush=True)
        report("Rangeloom", moving, *run_rangeloom(arguments.program, sequence, names))
        for voxels in POSE_ERROR_VOXELS:
            report(f"DUFOMap, d_p {voxels}", moving, *run_dufomap(scans, poses, voxels))


if __name__ == "__main__":
    main()
