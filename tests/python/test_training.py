"""Batches, labels, residuals and the way back, against NumPy and the program's files."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import (
    CLASS_OF_LABEL,
    COARSE,
    LABEL_OF_CLASS,
    assert_same_bits,
    files_in,
    flags,
    labels_of,
    points_of,
    reference_vote,
    refusal,
    run,
    scans_of,
)

CHANNELS = ["range", "x", "y", "z", "intensity"]
MEAN, STD = [12.1, 10.9, 0.2, -1.0, 0.2], [12.3, 11.5, 6.9, 0.9, 0.16]
VIEWS = [COARSE, {"sensor": "vlp16"}]  # read in place, and searched for rings
CLASSES = np.array(list(CLASS_OF_LABEL.values()))
LABELS = np.array(list(LABEL_OF_CLASS.values()))


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_a_batch_holds_each_scans_own_image(drive: Path, view: dict) -> None:
    scans = [points_of(path)[: 30_000 - 2900 * i] for i, path in enumerate(scans_of(drive)[:10])]
    scans += [
        np.empty((0, 4), np.float32),
        scans[0].astype(np.float64),
        rl.Cloud(scans[1]),
        scans[2] + 5000,
    ] * 3
    poses = np.stack(
        [rl.project(scans[0], pose=(i, 0, 0, 0, 1, 9 * i), **view).pose for i in range(len(scans))]
    )
    for posed in (False, True):
        batch = rl.project_batch(
            scans, channels=[*CHANNELS, "normal", "mask", "index"], poses=poses if posed else None, **view
        )
        assert batch.channels == [*CHANNELS, "normal_x", "normal_y", "normal_z", "mask", "index"]
        for i, scan in enumerate(scans):
            image = rl.project(scan, pose=poses[i] if posed else None, **view)
            planes = np.dstack(
                [image.range, image.xyz, image.intensity, image.normals, image.mask, image.index]
            )
            assert_same_bits(batch.data[i], planes.astype(np.float32).transpose(2, 0, 1))
            assert_same_bits(batch.index[i], image.index)
            assert_same_bits(batch.pixel[i], image.pixel)
            assert batch.counts[i] == image.counts


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_normalising_is_numpys_and_leaves_no_nan(scan: Path, view: dict) -> None:
    scans = [points_of(scan)] * 17
    raw = rl.project_batch(scans, **view)
    scaled = (raw.data - np.float32(MEAN)[:, None, None]) / np.float32(STD)[:, None, None]
    filled = raw.mask[:, None]
    assert_same_bits(rl.project_batch(scans, mean=MEAN, std=STD, **view).data, np.where(filled, scaled, 0))
    assert_same_bits(
        rl.project_batch(scans, mean=MEAN, std=STD, empty=-7, **view).data, np.where(filled, scaled, -7)
    )
    assert_same_bits(rl.project_batch(scans, empty=0, **view).data, np.where(filled, raw.data, 0))
    others = rl.project_batch(scans[:1], channels=["normal", "mask"], mean=0.5, empty=3, **view).data[0]
    assert np.isfinite(others).all() and np.array_equal(others[3], raw.mask[0])


@pytest.mark.parametrize("view", [*VIEWS, {}, {**COARSE, "layers": 2}], ids=str)
def test_the_programs_stack_is_the_batch(drive: Path, tmp_path: Path, label_map: Path, view: dict) -> None:
    channels = ["intensity", "normal", "range", "label", "mask"]
    for number, options in enumerate(
        [{}, {"mean": [1, 0, 2, 0, 0], "std": 2, "empty": -1, "label_map": label_map}]
    ):
        run("project", drive, "-o", tmp_path / str(number), *flags({"channel": channels, **options, **view}))
        stored = np.stack([np.load(path) for path in sorted((tmp_path / str(number)).glob("*.npy"))])
        assert_same_bits(rl.project_batch(scans_of(drive), channels=channels, **options, **view).data, stored)
    assert json.loads((tmp_path / "1" / "000000.json").read_text())["mean"] == [1, 0, 0, 0, 2, 0, 0]
    assert "normalised" in refusal("unproject", tmp_path / "1" / "000000.npy", "-o", tmp_path / "points.pcd")
    rl.project(scans_of(drive)[0], tmp_path / "0" / "sensor.json").write(tmp_path / "range.npy")
    assert_same_bits(
        rl.unproject(tmp_path / "0" / "000000.npy").xyz, rl.unproject(tmp_path / "range.npy").xyz
    )


@pytest.mark.parametrize("view", VIEWS, ids=str)
def test_labels_go_through_the_map(scan: Path, tmp_path: Path, label_map: Path, view: dict) -> None:
    points, labels = points_of(scan), labels_of(scan) | np.uint32(7 << 16)
    batch = rl.project_batch([points], labels=[labels], label_map=label_map, **view)
    expected = np.where(batch.mask, CLASSES[labels & 0xFFFF][batch.index], 0)
    assert_same_bits(batch.labels, expected)
    assert len(np.unique(expected)) == 5
    assert_same_bits(rl.project_batch([scan], label_map=CLASS_OF_LABEL, **view).labels, expected)
    run(
        "project",
        scan,
        "-o",
        tmp_path / "label.npy",
        "--channel",
        "label",
        "--label-map",
        label_map,
        *flags(view),
    )
    np.testing.assert_array_equal(np.load(tmp_path / "label.npy"), expected[0])

    as_given = rl.project_batch([points], labels=[labels], empty_label=-100, **view).labels
    assert_same_bits(as_given, np.where(batch.mask, labels.astype(np.int64)[batch.index], -100))
    unlabeled_is_ignored = rl.project_batch([scan], label_map={**CLASS_OF_LABEL, 0: 255}, **view)
    assert (unlabeled_is_ignored.labels[~batch.mask] == 255).all()
    with pytest.raises(rl.DataError, match="is not in the label map"):
        rl.project_batch([scan], label_map={0: 0, 1000: 1}, **view)


def test_a_label_map_is_read_however_it_was_saved(tmp_path: Path, label_map: Path) -> None:
    expected = rl.LabelMap(CLASS_OF_LABEL, LABEL_OF_CLASS, [0])
    loaded = {
        "learning_map": CLASS_OF_LABEL,
        "learning_map_inv": LABEL_OF_CLASS,
        "learning_ignore": {0: True, 1: False},
    }
    assert rl.LabelMap(loaded) == rl.LabelMap(*loaded.values()) == expected
    text = label_map.read_text()
    as_json = json.dumps(
        {"learning_map": CLASS_OF_LABEL, "learning_map_inv": LABEL_OF_CLASS, "learning_ignore": {0: True}}
    )
    for variant in (
        text,
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        "\ufeff" + text.replace("\n", "\n\n"),
        as_json,
    ):
        (tmp_path / "map.yaml").write_bytes(variant.encode())
        assert rl.LabelMap(tmp_path / "map.yaml") == expected == pickle.loads(pickle.dumps(expected))


@pytest.mark.parametrize("view", [{"sensor": "lidar-mos"}, {"sensor": "vlp16"}, {}], ids=str)
def test_residuals_of_several_gaps_are_those_of_each(drive: Path, tmp_path: Path, view: dict) -> None:
    def exported(name: str, *more: object) -> np.ndarray:
        run("project", drive, "-o", tmp_path / name, "--view", "residual", *flags(view), *more)
        return np.stack([np.load(path) for path in sorted((tmp_path / name).glob("*.npy"))])

    expected = np.stack([exported(str(gap), "--gap", gap) for gap in (1, 4, 2)], axis=1)
    assert expected[4:].any(axis=(2, 3)).all() and not expected[3, 1].any()
    assert_same_bits(exported("all", "--gap", "1,4,2"), expected)
    assert_same_bits(rl.residuals(drive, gaps=[1, 4, 2], **view), expected)
    sequence, scans = rl.Sequence(drive), [points_of(path) for path in scans_of(drive)]
    assert_same_bits(rl.residuals(scans, sequence.poses, gaps=(1, 4, 2), at=-2, **view), expected[-2])
    assert_same_bits(rl.residuals(sequence[5:], gaps=2, at=slice(1, 3), **view), expected[6:8, 2:])
    together = exported("input", "--gap", "1,4,2", "--channel", ",".join([*CHANNELS, "residual"]))
    assert_same_bits(together, np.concatenate([rl.project_batch(scans, **view).data, expected], axis=1))


@pytest.mark.parametrize(
    "options",
    [{}, {"neighbours": 7, "window": 7, "sigma": 2, "cutoff": 0}, {"window": 1}, {"neighbours": 2}],
    ids=str,
)
def test_the_vote_is_the_papers(scan: Path, options: dict) -> None:
    points = points_of(scan)
    for view in ({**COARSE, "max_range": 40}, {"sensor": "vlp16", "width": 600}):
        image = rl.project(points, **view)
        classes = np.random.default_rng(3).integers(0, 5, image.range.shape)
        ranges = np.linalg.norm(points[:, :3].astype(np.float64), axis=1)
        for ignored in ((), (0, 3)):
            expected = reference_vote(image.range, classes, image.pixel, ranges, ignored=ignored, **options)
            same = rl.LabelMap({each: each for each in range(5)}, ignored=ignored)
            assert (
                image.label_points(classes, label_map=same, **options) == expected
            ).mean() > 0.999  # but for ties
        assert_same_bits(
            image.label_points(classes.astype(np.uint8), **options),
            image.label_points(classes.T.copy().T, **options),
        )


def test_a_hidden_point_takes_the_class_of_its_own_surface() -> None:
    def arc(azimuths: np.ndarray, distance: float) -> np.ndarray:
        a, e = (np.radians(axis).ravel() for axis in np.meshgrid(azimuths, np.arange(-9, 10, 2)))
        return distance * np.stack([np.cos(e) * np.cos(a), np.cos(e) * np.sin(a), np.sin(e)], axis=1)

    wall, pole = arc(np.arange(160, 200, 0.2), 20), arc(np.array([179.8]), 5)  # at the seam
    truth = np.repeat([2, 1], [len(wall), len(pole)])
    batch = rl.project_batch([np.vstack([wall, pole])], channels=["range"], labels=[truth], **COARSE)
    assert (batch.label_points(batch.labels, window=1)[0] != truth).sum() >= 30
    assert_same_bits(batch.label_points(batch.labels)[0], truth)
    with pytest.raises(rl.UsageError, match="argmax"):
        batch.label_points(np.zeros((1, 3, 16, 512)))
    with pytest.raises(rl.DataError, match="whole numbers"):
        batch.label_points(batch.labels + 0.5)
    with pytest.raises(rl.DataError, match="gives no label"):
        batch.label_points(batch.labels + 5, label_map={1: 1, 2: 2})


def test_the_command_writes_the_votes_labels(drive: Path, tmp_path: Path, label_map: Path) -> None:
    scans = scans_of(drive)[:6]
    batch = rl.project_batch(scans, label_map=label_map, empty_label=-100, **COARSE)
    predictions = tmp_path / "predictions"
    predictions.mkdir()
    scores = np.eye(5, dtype=np.float32)[batch.labels.clip(0)] * 0.3 - 0.2
    forms = [
        batch.labels[0],
        batch.labels[1:2].astype(np.uint8),
        np.asfortranarray(batch.labels[2], np.float32),
    ]
    forms += [
        scores[3],
        scores[4].transpose(2, 0, 1).astype("f2", "C"),
        scores[5:].transpose(0, 3, 1, 2).copy(),
    ]
    for path, form in zip(scans, forms, strict=True):
        np.save(predictions / f"{path.stem}.npy", form)
    report = run(
        "label",
        drive,
        "--predictions",
        predictions,
        "-o",
        tmp_path / "out",
        "--label-map",
        label_map,
        *flags(COARSE),
    )
    assert report["written"] == 6 and report["hidden"] > report["kept"] and "6 scans" in report["notes"][0]
    for path, expected in zip(scans, batch.label_points(batch.labels, label_map=label_map), strict=True):
        assert_same_bits(
            np.fromfile(tmp_path / "out" / f"{path.stem}.label", np.uint32), expected.astype(np.uint32)
        )
        assert (expected == LABELS[CLASSES[labels_of(path) & 0xFFFF]]).mean() > 0.97

    batch.sensor.save(predictions / "sensor.json")
    assert rl.export_labels(drive, predictions, tmp_path / "again", label_map=label_map).written == 6
    assert files_in(tmp_path / "again") == files_in(tmp_path / "out")


def test_predictions_of_other_pixels_or_of_no_classes_are_refused(drive: Path, tmp_path: Path) -> None:
    def label(folder: str, *more: str) -> tuple[object, ...]:
        return "label", drive, "--predictions", tmp_path / folder, "-o", tmp_path / "out", *more

    pose = "--pose=0,0,0.5,0,0,30"
    run("project", drive, "-o", tmp_path / "posed", "--channel", "label", pose, *flags(COARSE))
    assert "made with --pose" in refusal(*label("posed"))
    assert "another sensor model" in refusal(*label("posed", pose, "--width=512", "--height=16"))
    run("project", drive, "-o", tmp_path / "inputs", "--channel", "range,x,y", "--mean", 0)
    assert "a network's input" in refusal(*label("inputs")) and not (tmp_path / "out").exists()
    assert run(*label("posed", pose))["width"] == 512


def test_a_lossless_image_gives_every_point_its_own_class(scan: Path) -> None:
    image = rl.project(points_of(scan), lossless=True)
    assert_same_bits(image.label_points(image.index, window=1), np.arange(len(image.pixel)))


def test_true_labels_survive_the_way_there_and_back(public_data: Path) -> None:
    scan = rl.read(public_data / "semantickitti-04" / "velodyne" / "000003.bin")
    batch = rl.project_batch([scan], "semantickitti", width=512, labels=True)
    by_pixel, by_vote = (
        (batch.label_points(batch.labels, window=size)[0] != scan.fields["label"]).mean() for size in (1, 5)
    )
    assert by_vote < 0.8 * by_pixel < 0.05
