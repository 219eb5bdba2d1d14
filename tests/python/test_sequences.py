"""Sequences, maps and whole jobs, against the program's files."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import assert_same_bits, files_in, flags, points_of, run, scans_of


def test_a_sequence_has_its_scans_and_poses_in_any_process(
    drive: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(drive.parent)
    whole = rl.Sequence(drive.name)
    stored = pickle.dumps(whole[2:9][1:])
    monkeypatch.chdir(tmp_path)
    part = pickle.loads(stored)
    assert (len(whole), part.names[0], [scan.name for scan in part][-1]) == (12, "000003", "000008")
    assert_same_bits(part[-1].xyz, points_of(scans_of(drive)[8])[:, :3])
    assert_same_bits(part.poses, whole.poses[3:9])
    assert_same_bits(pickle.loads(pickle.dumps(part[0])).pose, whole.poses[3])
    assert np.linalg.norm(np.diff(whole.poses[:, :3, 3], axis=0), axis=1) == pytest.approx(
        1, abs=0.2
    )  # 10 m/s
    assert rl.Sequence(drive, poses=False).poses is None
    with pytest.raises(IndexError):
        whole[12]
    with pytest.raises(rl.UsageError, match="in a row"):
        whole[::2]


@pytest.mark.parametrize("view", [{"sensor": "vlp16", "max_range": 50}, {}], ids=str)
def test_a_maps_views_are_the_programs(drive: Path, tmp_path: Path, view: dict) -> None:
    sequence = rl.Sequence(drive)
    assert rl.merge_into(sequence, tmp_path / "map.pcd").written == len(rl.merge(sequence))
    with pytest.warns(rl.Note, match="KITTI's rows"):
        rl.Sequence([np.ones((1, 3))] * 4, sequence.poses[::3]).write_poses(tmp_path / "poses.txt")
    run("project", tmp_path / "map.pcd", "--poses", tmp_path / "poses.txt", "-o", tmp_path / "views",
        "--format", "npz", "--channel", "normal", *flags(view))  # fmt: skip
    rl.export(
        tmp_path / "map.pcd",
        tmp_path / "ours",
        poses=tmp_path / "poses.txt",
        format="npz",
        channel="normal",
        **view,
    )
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "views")

    cloud = rl.read(tmp_path / "map.pcd")
    world = pickle.loads(pickle.dumps(rl.Map(np.column_stack([cloud.xyz, cloud.fields["intensity"]]))))
    views = world.project(
        rl.read_poses(tmp_path / "poses.txt"), extras=["xyz", "intensity", "normals"], **view
    )
    views = pickle.loads(pickle.dumps(views))
    stored = [np.load(path) for path in sorted((tmp_path / "views").glob("*.npz"))]
    for name in ("range", "index", "xyz", "intensity", "normals"):
        assert_same_bits(getattr(views, name), np.stack([each[name.removesuffix("s")] for each in stored]))
    assert [counts.points for counts in views.counts] == [len(cloud)] * 4


def test_clean_gives_the_programs_labels(drive: Path, tmp_path: Path) -> None:
    report = run("clean", drive, "-o", tmp_path / "program", "--scans")
    expected = [
        np.fromfile(path, np.uint32) == 251 for path in sorted((tmp_path / "program" / "labels").iterdir())
    ]
    scans, poses = [points_of(path) for path in scans_of(drive)], rl.Sequence(drive).poses
    for moving in (rl.clean(scans, poses), rl.clean(drive)):
        assert_same_bits(np.concatenate(moving), np.concatenate(expected))
        assert list(map(len, moving)) == list(map(len, scans))
    assert_same_bits(np.concatenate(rl.clean(scans, poses, shard=(1, 3))), np.concatenate(expected[4:8]))
    summary = rl.clean_into(drive, tmp_path / "ours", save_scans=True)
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "program")
    assert (summary.dynamic, summary.dynamic_accuracy) == (
        report["dynamic"],
        report["DA"],
    ) and summary.dynamic > 0


def test_check_finds_a_bad_pose_and_align_mends_it_as_the_program_does(drive: Path, tmp_path: Path) -> None:
    sequence = rl.Sequence(drive)
    poses = sequence.poses
    poses[6, 1, 3] += 0.4
    assert np.nanargmax(rl.check(sequence, poses).errors) == 6
    mended = rl.align([points_of(path) for path in scans_of(drive)], poses)
    assert mended.after.errors[6] < 0.2 * mended.before.errors[6]
    assert abs(mended.poses[6, 1, 3] - sequence.poses[6, 1, 3]) < 0.1

    run("align", drive, "-o", tmp_path / "program.txt")
    rl.align(drive).scans.write_poses(tmp_path / "ours.txt")
    assert (tmp_path / "ours.txt").read_text() == (tmp_path / "program.txt").read_text()


def test_an_export_is_the_programs_and_raises_for_a_scan_that_fails(drive: Path, tmp_path: Path) -> None:
    options = {"view": "residual", "gap": [1, 3], "sensor": "vlp16"}
    run("project", drive, "-o", tmp_path / "program", *flags(options))
    steps = []
    assert (
        rl.export(drive, tmp_path / "ours", progress=lambda *step: steps.append(step), **options).written
        == 12
    )
    assert files_in(tmp_path / "ours") == files_in(tmp_path / "program") and steps[-1] == ("Exporting", 1)
    assert rl.export(drive, tmp_path / "program", skip_existing=True, **options).skipped == 12

    shutil.copytree(drive / "velodyne", tmp_path / "scans")
    (tmp_path / "scans" / "000007.bin").write_bytes(b"short")
    with pytest.raises(rl.PartlyFailedError, match="000007.bin") as raised:
        rl.export(tmp_path / "scans", tmp_path / "partly", sensor="vlp16")
    assert pickle.loads(pickle.dumps(raised.value)).summary.written == 11
