"""--clip on project, merge and clean, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import assert_same_bits, points_of, run, scans_of

BOX = (-5.0, -np.inf, -1.2, 20.0, 6.0, 0.3)
FLAG = "--clip=" + ",".join(map(str, BOX))


def within(xyz: np.ndarray) -> np.ndarray:
    return np.all((xyz >= np.float32(BOX[:3])) & (xyz <= np.float32(BOX[3:])), axis=1)


@pytest.mark.parametrize("count", [50_000, 4_300_000], ids=["whole", "streamed"])
def test_project_counts_what_is_clipped_as_outside(tmp_path: Path, count: int) -> None:
    points = np.random.default_rng(0).uniform(-25, 25, (count, 4)).astype(np.float32) * np.float32(
        [1, 1, 0.1, 1]
    )
    points[0, :3] = (20, 6, 0.3)  # on three faces
    points[1, :3] = np.nan
    points.tofile(tmp_path / "cloud.bin")
    view = ["--bin-floats=4", "--width=256", "--height=64", "--fov-up=90", "--fov-down=-90"]
    counts = run("project", tmp_path / "cloud.bin", "-o", tmp_path / "a.npz", FLAG, *view)
    inside = within(points[:, :3])
    assert (counts["outside"], counts["invalid"]) == (count - 1 - inside.sum(), 1)
    image = np.load(tmp_path / "a.npz")
    assert inside[0]
    assert np.array_equal(image["pixel"][:, 0] >= 0, inside)
    points[~inside, :3] = np.nan
    assert_same_bits(image["range"], rl.project(points, width=256, height=64, fov_up=90, fov_down=-90).range)


def test_a_data_set_with_another_box_is_not_up_to_date(drive: Path, tmp_path: Path) -> None:
    summary = rl.export(drive, tmp_path, clip=BOX)
    assert summary.counts.outside == sum((~within(points_of(scan)[:, :3])).sum() for scan in scans_of(drive))
    assert rl.export(drive, tmp_path, clip=BOX, skip_existing=True).written == 0
    with pytest.raises(rl.FileError):
        rl.export(drive, tmp_path, skip_existing=True)


def test_merge_and_the_maps_views_clip_in_the_world(drive: Path, tmp_path: Path) -> None:
    whole = rl.merge(drive).xyz
    counts = run("merge", drive, "-o", tmp_path / "map.pcd", FLAG)
    assert_same_bits(rl.read(tmp_path / "map.pcd").xyz, whole[within(whole)])
    assert counts["clipped"] == (~within(whole)).sum()
    rl.export(drive, tmp_path / "a", view="map", sensor="vlp16", clip=BOX)
    rl.export(drive, tmp_path / "b", view="map", sensor="vlp16", map=tmp_path / "map.pcd")
    assert_same_bits(np.load(tmp_path / "a/000005.npy"), np.load(tmp_path / "b/000005.npy"))


def test_clean_decides_as_it_does_without_a_box(drive: Path, tmp_path: Path) -> None:
    inside = within(rl.merge(drive).xyz)
    moving = np.concatenate(rl.clean(drive))
    summary = rl.clean_into(drive, tmp_path, clip=BOX)
    labels = np.concatenate(
        [np.fromfile(path, np.uint32) for path in sorted((tmp_path / "labels").iterdir())]
    )
    assert np.array_equal(labels, np.where(inside, np.where(moving, 251, 9), 0))
    assert (summary.clipped, summary.invalid) == ((~inside).sum(), 0)
    assert len(rl.read(tmp_path / "static.pcd")) == (inside & ~moving).sum()
    with pytest.raises(rl.UsageError, match="clip takes the lowest"):
        rl.merge_into(drive, tmp_path / "map.pcd", clip=(0, 0, 1, 1, 1, 0))
