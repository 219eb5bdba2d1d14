"""Predictions against labels, with figures that were worked out by hand."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import rangeloom as rl
from support import run

YAML = """
labels: {0: nothing, 3: tree, 4: bush, 7: wall}
color_map: {3: [10, 20, 30], 7: [1, 2, 3]}
learning_map: {0: 0, 3: 1, 4: 1, 7: 2}
learning_map_inv: {0: 0, 1: 3, 2: 7}
learning_ignore: {0: true}
"""


def scan_with(folder: Path, labels: list[int], predictions: list[int]) -> None:
    for name in ("velodyne", "labels", "network"):
        (folder / name).mkdir(exist_ok=True)
    turn = np.linspace(0, 5, len(labels))
    rl.write(folder / "velodyne/000000.pcd", np.float32([np.cos(turn), np.sin(turn), 0 * turn]).T)
    (np.uint32(labels) | 5 << 16).tofile(folder / "labels/000000.label")  # with an instance
    np.uint32(predictions).tofile(folder / "network/000000.label")


def ious(folder: Path, **options: object) -> dict[str, float]:
    return {each.name: each.iou for each in rl.evaluate(folder, folder / "network", **options).classes}


@pytest.mark.parametrize(
    ("labels", "predictions", "expected"),
    [
        # A moving car is a car. An unlabeled point is not scored, and one predicted as that is missed.
        ([10, 252, 10, 40, 60, 0, 99], [10, 10, 40, 40, 0, 10, 10], {"car": 200 / 3, "road": 100 / 3}),
        ([10, 252, 10, 40, 60], [1, 1, 9, 9, 9], {"car": 200 / 3, "road": 200 / 3}),  # class numbers
        ([10, 252, 252], [10, 252, 10], {"car": 50, "moving-car": 50}),  # a network that tells them apart
        # One stray, and a -1 for what is ignored.
        ([252] * 200 + [40, 0], [10] * 199 + [252, 40, 2**32 - 1], {"car": 100, "road": 100}),
        ([40, 50, 252, 254, 0], [9, 251, 251, 251, 9], {"static": 50, "moving": 200 / 3}),  # as clean writes
        ([1, 2, 2, 300, 0], [1, 2, 1, 300, 2], {"outlier": 50, "class 2": 50, "class 300": 100}),
    ],
)
def test_the_classes_follow_from_the_files(
    tmp_path: Path, labels: list, predictions: list, expected: dict
) -> None:
    scan_with(tmp_path, labels, predictions)
    assert ious(tmp_path) == pytest.approx(expected)


def test_a_yaml_gives_the_classes_their_names_and_colours(tmp_path: Path) -> None:
    scan_with(tmp_path, [3, 4, 7, 7, 0], [3, 3, 3, 7, 7])
    (tmp_path / "classes.yaml").write_text(YAML)
    label_map = pickle.loads(pickle.dumps(rl.LabelMap(tmp_path / "classes.yaml")))
    assert ious(tmp_path, label_map=label_map) == pytest.approx({"tree": 200 / 3, "wall": 50})
    for labels in ("labels", "velodyne"):
        report = run(
            "evaluate",
            tmp_path / labels,
            "--predictions",
            tmp_path / "network",
            "--label-map",
            tmp_path / "classes.yaml",
        )
        assert (report["worst"], report["ignored"], report["accuracy"]) == ("wall", 1, 75)
        assert report["mean_iou"] == pytest.approx((200 / 3 + 50) / 2)


def test_a_yaml_of_colours_alone_changes_no_score(tmp_path: Path) -> None:
    scan_with(tmp_path, [0, 10, 252, 40], [40, 10, 10, 40])
    (tmp_path / "colours.yaml").write_text("color_map: {10: [1, 2, 3]}")
    assert ious(tmp_path, label_map=tmp_path / "colours.yaml") == {"car": 100, "road": 100}


@pytest.mark.parametrize("cloud", ["dynamic.pcd", "static.1-of-2.las"])
def test_the_folder_of_a_cleaning_holds_predictions(tmp_path: Path, cloud: str) -> None:
    scan_with(tmp_path, [40, 252], [9, 251])
    (tmp_path / "cleaned").mkdir()
    (tmp_path / "cleaned" / cloud).touch()
    (tmp_path / "network").rename(tmp_path / "cleaned/labels")
    assert rl.evaluate(tmp_path / "velodyne", tmp_path / "cleaned").mean_iou == 100


def test_names_may_be_a_list(tmp_path: Path) -> None:
    scan_with(tmp_path, [1, 2], [1, 2])
    (tmp_path / "classes.yaml").write_text("labels: [none, tree, wall]")
    assert ious(tmp_path, label_map=tmp_path / "classes.yaml") == {"tree": 100, "wall": 100}


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        ([0, 8, 8, 12], "do not fit as class numbers"),
        ([10, 40], "2 predictions, and its scan has 4"),
        (np.float32([10, 40, 40, 50]).view(np.uint32), "float32 values"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(tmp_path: Path, predictions: list, cause: str) -> None:
    scan_with(tmp_path, [10, 40, 40, 50], predictions)
    with pytest.raises(rl.DataError, match=cause):
        ious(tmp_path)
    (tmp_path / "network/000000.label").unlink()
    with pytest.raises(rl.FileError, match="no predictions"):
        ious(tmp_path)
