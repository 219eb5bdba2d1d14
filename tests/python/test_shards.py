"""Shards that write into one folder at once, against a single run."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import assert_same_bits, files_in, finish, refusal, run, start


def run_shards(count: int, *arguments: object) -> list[dict]:
    processes = [start(*arguments, "--shard", f"{index}/{count}") for index in range(count)]
    return [finish(process) for process in processes]


@pytest.mark.parametrize(
    "options",
    [
        ["--format", "npz"],
        ["--view", "residual", "--gap", "1,5"],
        ["--view", "difference", "--frames", "2:11"],
        ["--lossless"],
    ],
    ids=str,
)
def test_shards_write_the_images_of_a_single_run(drive: Path, tmp_path: Path, options: list[str]) -> None:
    whole = run("project", drive, "-o", tmp_path / "whole", *options)
    parts = run_shards(5, "project", drive, "-o", tmp_path / "parts", *options)
    assert files_in(tmp_path / "parts") == files_in(tmp_path / "whole")
    assert sum(part["kept"] for part in parts) == whole["kept"] and all(part["written"] for part in parts)
    # The record has every shard's images, so nothing is projected again.
    record = (tmp_path / "parts" / ".rangeloom-export").read_bytes().split(b"\0")[2:-1]
    assert len(record) == whole["written"] and not any(entry.startswith(b"0 ") for entry in record)
    resumed = run_shards(2, "project", drive, "-o", tmp_path / "parts", "--skip-existing", *options)
    assert sum(part["skipped"] for part in resumed) == whole["written"]


def test_there_may_be_more_shards_than_scans(drive: Path, tmp_path: Path) -> None:
    parts = run_shards(9, "project", drive, "-o", tmp_path / "images", "--frames", "0:4")
    assert sum(part["written"] for part in parts) == len(list((tmp_path / "images").glob("*.npy"))) == 4
    parts = run_shards(6, "clean", drive, "-o", tmp_path / "cleaned", "--frames", "0:4")
    assert sum(part["scans"] for part in parts) == len(list((tmp_path / "cleaned" / "labels").iterdir())) == 4


def test_shards_of_other_settings_or_scans_never_mix(drive: Path, tmp_path: Path) -> None:
    for attempt in range(5):
        folder = tmp_path / str(attempt)
        rivals = [
            start("project", drive, "-o", folder, "--shard", f"{i}/2", "--width", 100 + i) for i in (0, 1)
        ]
        errors = [rival.communicate()[1] for rival in rivals]
        assert sorted(rival.returncode for rival in rivals) == [0, 1] and "other settings" in "".join(errors)
        widths = {np.load(path).shape[1] for path in folder.glob("*.npy")}
        assert widths == {rl.Sensor(folder / "sensor.json").width}

    run("project", drive, "-o", tmp_path / "first", "--shard", "0/2", "--sensor", "vlp16")
    before = files_in(tmp_path / "first")
    run("simulate", "--drive", 12, "--lidar", "vlp16", "--seed", 2, "-o", tmp_path / "01")
    assert "other settings or scans" in refusal(
        "project", tmp_path / "01", "-o", tmp_path / "first", "--shard", "1/2", "--sensor", "vlp16"
    )
    assert files_in(tmp_path / "first") == before


def test_shards_clean_as_a_single_run_does(tmp_path: Path) -> None:
    drive = tmp_path / "drive"
    run("simulate", "--drive", 130, "--lidar", "vlp16", "--site", "suburb", "--speed", 4, "-o", drive)
    whole = run("clean", drive, "-o", tmp_path / "whole", "--scans")
    parts = run_shards(4, "clean", drive, "-o", tmp_path / "parts", "--scans")
    assert sum(part["dynamic"] for part in parts) == whole["dynamic"] > 10_000
    for folder in ("labels", "scans"):
        assert files_in(tmp_path / "parts" / folder) == files_in(tmp_path / "whole" / folder)
    for name in ("static", "dynamic"):
        pieces = [rl.read(path) for path in sorted((tmp_path / "parts").glob(f"{name}.*-of-4.pcd"))]
        expected = rl.read(tmp_path / "whole" / f"{name}.pcd")
        assert_same_bits(np.concatenate([piece.xyz for piece in pieces]), expected.xyz)
        assert_same_bits(
            np.concatenate([piece.fields["label"] for piece in pieces]), expected.fields["label"]
        )

    assert "another number of shards" in refusal("clean", drive, "-o", tmp_path / "parts")
    assert "another number of shards" in refusal(
        "clean", drive, "-o", tmp_path / "whole", "--scans", "--shard", "0/2"
    )
    for other in (["--margin", "0.5"], ["--frames", "0:100"]):
        assert "other scans, poses or options" in refusal(
            "clean", drive, "-o", tmp_path / "parts", "--scans", "--shard", "1/4", *other
        )
    run("clean", drive, "-o", tmp_path / "parts", "--scans", "--shard", "0/4")
    shutil.rmtree(tmp_path)
