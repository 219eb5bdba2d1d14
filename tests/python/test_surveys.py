"""LAS against laspy, E57 against pye57, and PTX, text and arrays against NumPy."""

import pickle
from pathlib import Path

import laspy
import numpy as np
import pye57
import pytest
from laspy.vlrs.known import WktCoordinateSystemVlr

import rangeloom as rl
from bags import quaternion_xyzw, rotation_about, shifted
from support import points_of, refusal, run, scans_of, start
from surveys import FEET_IN_WKT2, METRES_AND_FEET, geo_keys, random_las

FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937


def assert_same_las(ours: laspy.LasData, theirs: laspy.LasData) -> None:
    assert (ours.header.point_format.id, ours.header.version) == (
        theirs.header.point_format.id,
        theirs.header.version,
    )
    np.testing.assert_array_equal(
        [ours.header.scales, ours.header.offsets], [theirs.header.scales, theirs.header.offsets]
    )
    for name in theirs.point_format.dimension_names:
        np.testing.assert_array_equal(np.asarray(ours[name]), np.asarray(theirs[name]), name)
    np.testing.assert_allclose(
        [ours.header.mins, ours.header.maxs], [ours.xyz.min(0), ours.xyz.max(0)], rtol=0, atol=1e-8
    )
    assert system_of(ours) == system_of(theirs)


def system_of(las: laspy.LasData) -> list[bytes]:
    return [record.record_data_bytes() for record in las.vlrs if record.user_id == "LASF_Projection"]


@pytest.mark.parametrize("extension", ["las", "laz"])
@pytest.mark.parametrize("point_format", range(11))
def test_every_point_format_is_read_and_written_again(
    tmp_path: Path, point_format: int, extension: str
) -> None:
    system = WktCoordinateSystemVlr(METRES_AND_FEET) if point_format > 5 else geo_keys({1024: 1, 3072: 2994})
    path = tmp_path / f"in.{extension}"
    random_las(point_format, (system,)).write(path)
    if "without the library LASzip" in (error := start("info", path).communicate()[1]):
        assert "laspy decompress" in error
        pytest.skip("this build has no LASzip")
    if extension == "laz" and point_format in (4, 5):  # lazrs gives their waveforms a version of its own
        assert "LASzip knows no such compression" in error
        return
    run("merge", path, "-o", tmp_path / "out.las")
    assert_same_las(laspy.read(tmp_path / "out.las"), laspy.read(path))
    if extension == "laz":
        data = bytearray(path.read_bytes())
        first_item_version = data.index(b"laszip encoded") + 52 + 38
        data[first_item_version] = 0
        path.write_bytes(data)
        assert "LASzip knows no such compression" in refusal("info", path)


@pytest.mark.parametrize(
    ("record", "metres", "names"),
    [
        (geo_keys({1024: 1, 3072: 2263}), [SURVEY_FOOT] * 3, ["US survey foot"] * 3),
        (geo_keys({1024: 1, 3072: 26910, 4099: 9002}), [1, 1, FOOT], ["metre", "metre", "foot"]),
        (
            geo_keys({1024: 1, 3072: 32767, 3076: 9002, 4096: 5703}),
            [FOOT, FOOT, 1],
            ["foot", "foot", "metre"],
        ),
        (WktCoordinateSystemVlr(METRES_AND_FEET), [1, 1, SURVEY_FOOT], ["metre", "metre", "US survey foot"]),
        (WktCoordinateSystemVlr(FEET_IN_WKT2), [FOOT] * 3, ["foot"] * 3),
    ],
)
def test_points_are_metres_and_info_keeps_the_files_units(
    tmp_path: Path, record: laspy.VLR, metres: list[float], names: list[str]
) -> None:
    las = random_las(6 if record.record_id == 2112 else 1, (record,))
    las.write(tmp_path / "in.las")
    info = run("info", tmp_path / "in.las")
    assert (info["units"], info["min"], info["max"]) == (names, list(las.xyz.min(0)), list(las.xyz.max(0)))
    cloud = pickle.loads(pickle.dumps(rl.read(tmp_path / "in.las")))
    np.testing.assert_allclose(cloud.xyz, las.xyz * metres, rtol=0, atol=1e-4)
    np.testing.assert_array_equal(cloud.fields["echo width"], las["echo width"])
    cloud.write(tmp_path / "out.las")
    assert_same_las(laspy.read(tmp_path / "out.las"), laspy.read(tmp_path / "in.las"))


@pytest.mark.parametrize("image", ["view.npz", "view.pcd", "view.npy"])
def test_the_coordinate_system_comes_back_through_an_image(tmp_path: Path, image: str) -> None:
    random_las(3, (geo_keys({1024: 1, 3072: 2263}),)).write(tmp_path / "in.las")
    run("project", tmp_path / "in.las", "--width", 4096, "-o", tmp_path / image)
    run("unproject", tmp_path / image, "-o", tmp_path / "out.las")
    ours, theirs = laspy.read(tmp_path / "out.las"), laspy.read(tmp_path / "in.las")
    assert system_of(ours) == system_of(theirs)
    np.testing.assert_array_equal(ours.header.scales, theirs.header.scales)
    nearest = np.linalg.norm(ours.xyz[:, None] - theirs.xyz, axis=2).min(1)
    assert len(ours) > 490 and nearest.max() <= (1 if image == "view.npy" else 1e-6)
    if image == "view.npz":
        np.testing.assert_array_equal(ours.red, theirs.red[ours["index"]])


@pytest.mark.parametrize(
    "records",
    [(geo_keys({1024: 2, 2048: 4326}),), (WktCoordinateSystemVlr('GEOGCS["g",UNIT["degree",0.01745]]'),), ()],
)
def test_degrees_are_refused_whether_or_not_they_are_declared(
    tmp_path: Path, records: tuple[laspy.VLR, ...]
) -> None:
    las = random_las(1, records)
    las.header.scales = las.points.scales = np.array([1e-9, 1e-9, 1e-4])
    las.header.offsets = las.points.offsets = np.array([-122.4, 47.6, 0])
    las.write(tmp_path / "in.las")
    np.savetxt(tmp_path / "in.xyz", las.xyz)
    for name in "in.las", "in.xyz":
        assert "are in degrees" in refusal("project", tmp_path / name, "-o", tmp_path / "view.npy")


def test_tiles_are_joined_without_poses_unless_their_systems_differ(tmp_path: Path) -> None:
    (tmp_path / "tiles").mkdir()
    tiles = [random_las(1, (geo_keys({1024: 1, 3072: 26910}),), seed=seed) for seed in range(2)]
    for number, tile in enumerate(tiles):
        tile.write(tmp_path / f"tiles/{number}.las")
    run("merge", tmp_path / "tiles", "-o", tmp_path / "map.las")
    np.testing.assert_array_equal(
        laspy.read(tmp_path / "map.las").xyz, np.vstack([tile.xyz for tile in tiles])
    )
    random_las(1, (geo_keys({1024: 1, 3072: 26911}),)).write(tmp_path / "tiles/2.las")
    assert "(EPSG:26911, in metre)" in refusal("merge", tmp_path / "tiles", "-o", tmp_path / "map.las")

    same = WktCoordinateSystemVlr('PROJCS["p",UNIT["metre",1],AUTHORITY["EPSG","26910"]]')
    random_las(6, (same,)).write(tmp_path / "tiles/2.las")
    random_las(1).write(tmp_path / "tiles/basement.las")
    np.savetxt(tmp_path / "tiles/checkpoints.csv", POINTS)
    np.savetxt(tmp_path / "tiles/trajectory.txt", [[time / 100, 1, 2, 3, 0, 0, 0, 1] for time in range(99)])
    assert run("merge", tmp_path / "tiles", "-o", tmp_path / "map.las")["scans"] == 4
    random_las(1, (geo_keys({1024: 1, 3072: 2263}),)).write(tmp_path / "feet.las")
    both = tmp_path / "feet.las", tmp_path / "tiles/basement.las"
    assert "(none, in metre)" in refusal("merge", *both, "-o", tmp_path / "map.las")


def test_a_drive_becomes_las_with_nothing_lost_and_is_cleaned_as_las(tmp_path: Path, drive: Path) -> None:
    run("merge", drive, "--frames", "0:3", "-o", tmp_path / "map.pcd")
    run("merge", drive, "--frames", "0:3", "-o", tmp_path / "map.las")
    expected, las = rl.read(tmp_path / "map.pcd"), laspy.read(tmp_path / "map.las")
    np.testing.assert_allclose(las.xyz, expected.xyz, atol=1e-4)
    np.testing.assert_allclose(las.intensity / 65535, expected.fields["intensity"], atol=1e-5)
    np.testing.assert_array_equal(las.original_intensity, expected.fields["intensity"])
    np.testing.assert_array_equal(las.label, expected.fields["label"])

    (tmp_path / "scans").mkdir()
    for path in scans_of(drive)[:4]:
        points = points_of(path)
        rl.write(tmp_path / f"scans/{path.stem}.las", points[points[:, :3].any(axis=1)])
    rl.Sequence(drive).write_poses(tmp_path / "poses.txt")
    (tmp_path / "calib.txt").write_bytes((drive / "calib.txt").read_bytes())
    summary = run("clean", tmp_path / "scans", "-o", tmp_path / "out/cleaned", "--scans")
    assert len(laspy.read(tmp_path / "out/cleaned/static.las")) == summary["static"]
    assert (
        sum(len(laspy.read(path)) for path in (tmp_path / "out/cleaned/scans").glob("*.las"))
        == summary["static"]
    )
    assert "another format" in refusal(
        "clean", tmp_path / "scans", "-o", tmp_path / "out/cleaned", "--format", "ply", "--scans"
    )


def test_colours_and_normals_take_each_formats_names(tmp_path: Path) -> None:
    colours, normal = np.array([[255, 128, 0], [1, 2, 3]], "u1"), np.array([[0, 0.6, 0.8]] * 2, "f4")
    fields = dict(zip(["R", "G", "B", "Nx", "Ny", "Nz"], [*colours.T, *normal.T], strict=True))
    cloud = rl.Cloud(np.array([[1, 2, 3], [4, 5, 6]], "f4"), fields)
    for name in "1.las", "2.pcd", "3.ply", "4.pcd":
        cloud.write(tmp_path / name)
        cloud = rl.read(tmp_path / name)
        if name.endswith("pcd"):
            np.testing.assert_array_equal(cloud.fields["rgb"].view("u4"), [0xFF8000, 0x010203])
            np.testing.assert_array_equal(cloud.fields["normal_y"], normal[:, 1])
    ply, las = rl.read(tmp_path / "3.ply").fields, laspy.read(tmp_path / "1.las")
    np.testing.assert_array_equal(
        np.c_[ply["red"], ply["green"], ply["blue"], ply["nz"]], np.c_[colours, normal[:, 2]]
    )
    np.testing.assert_array_equal(np.c_[las.red, las.green, las.blue], 257 * colours.astype(int))


def station(rows: int, columns: int, first_deg: float, span_deg: float) -> np.ndarray:
    """Columns x rows x 3, turning anticlockwise and from the bottom up, in a room with a window."""
    azimuth, elevation = np.radians(
        np.meshgrid(
            first_deg + span_deg * np.arange(columns) / columns, np.linspace(-60, 90, rows), indexing="ij"
        )
    )
    toward = np.stack(
        [np.cos(elevation) * np.cos(azimuth), np.cos(elevation) * np.sin(azimuth), np.sin(elevation)], -1
    )
    points = toward / (abs(toward) / [5, 4, 2]).max(-1, keepdims=True)
    points[5:9, 20:25] = 0
    return points


STATIONS = [
    (station(61, 144, 0, 360), shifted(500_000, 4e6, 30) @ rotation_about(2, 40)),
    (station(101, 80, 150, 120), shifted(500_002, 4e6, 30)),
]


def write_stations(path: Path) -> None:
    if path.suffix == ".ptx":
        with path.open("w") as text:
            for points, pose in STATIONS:
                print(*points.shape[:2], sep="\n", file=text)
                for block in (
                    pose[:3, 3:].T,
                    pose[:3, :3].T,
                    pose.T,
                    np.insert(points.reshape(-1, 3), 3, 0.5, 1),
                ):
                    np.savetxt(text, block, "%.9f")
        return
    with pye57.E57(str(path), mode="w") as e57:
        for points, pose in STATIONS:
            has_return = points.any(-1)
            data = dict(
                zip(["cartesianX", "cartesianY", "cartesianZ"], points[has_return].T.copy(), strict=True)
            )
            data["columnIndex"], data["rowIndex"] = (index.astype("u2") for index in np.nonzero(has_return))
            e57.write_scan_raw(data, rotation=np.roll(quaternion_xyzw(pose), 1), translation=pose[:3, 3])


@pytest.mark.parametrize("name", ["site.e57", "site.ptx"])
def test_stations_are_a_sequence_one_cloud_and_each_its_own_panorama(tmp_path: Path, name: str) -> None:
    path = tmp_path / name
    write_stations(path)
    np.testing.assert_allclose(rl.Sequence(path).poses, [pose for _, pose in STATIONS], rtol=0, atol=1e-8)
    world = np.vstack([points[points.any(-1)] @ pose[:3, :3].T + pose[:3, 3] for points, pose in STATIONS])
    run("merge", path, "-o", tmp_path / "map.ply")
    for cloud in rl.read(path), rl.read(tmp_path / "map.ply"):
        np.testing.assert_allclose(cloud.xyz[np.isfinite(cloud.xyz[:, 0])], world, rtol=0, atol=1e-4)
    assert "own rows" not in run("project", path, "-o", tmp_path / "all.npy")["rows_reason"]

    summary = run("project", path, "-o", tmp_path / "panoramas")
    assert (summary["kept"], summary["hidden"], summary["outside"]) == (len(world), 0, 0)
    for number, (points, _) in enumerate(STATIONS):
        ranges = np.where(points.any(-1), np.linalg.norm(points, axis=-1), -1).T[::-1, ::-1]
        if number == 0:  # a full turn has forward in the middle
            ranges = np.roll(ranges, 73, axis=1)
        np.testing.assert_allclose(np.load(tmp_path / f"panoramas/00000{number}.npy"), ranges, atol=1e-4)


def test_a_damaged_or_cut_survey_is_refused(tmp_path: Path) -> None:
    for name in "site.e57", "site.ptx", "site.las":
        path = tmp_path / name
        random_las(1).write(path) if name == "site.las" else write_stations(path)
        data = path.read_bytes()
        path.write_bytes(data[: len(data) * 3 // 4])
        assert "cut short" in refusal("info", path)
        if name == "site.e57":
            path.write_bytes(data[:5000] + b"x" + data[5001:])
            assert "checksum" in refusal("info", path)


POINTS = np.array([[1.5, -2.25, 3], [4000.125, 5, 6.5], [7, 8.75, -9]])


@pytest.mark.parametrize(
    "text",
    [
        "1.5 -2.25 3\n4000.125\t5  6.5\n\n7 8.75 -9",
        "\ufeff1.5, -2.25, 3\r4000.125, 5, 6.5\r7, 8.75, -9\r",
        'My survey\r\n"Name";"Z (m)";"X";"Y";\r\n'
        'P1;3;1,5;-2,25;\r\n;;;;\r\n"a;b";6,5;4000,125;5;\r\nP3;-9;7;8,75;\r\n',
        "//X Y Z\n3\n1.5 -2.25 3\n4000.125 5 6.5\n7 8.75 -9\n",
        "2\n1.5 -2.25 3\n4000.125 5 6.5\n1\n7 8.75 -9\n",
        ",0,1,2\n0,1.5,-2.25,3\n1,4000.125,5,6.5\n2,7,8.75,-9\n",
        "101,1.5,-2.25,3.0\n102,4000.125,5.0,6.5\n17,7.0,8.75,-9.0\n",
        "7,1.5,-2.25,3.0,EP\nCP1,4000.125,5.0,6.5\n3,7.0,8.75,-9.0,top of kerb, north\n",
        "1 1 1.5 -2.25 3.0 9 9 9\n1 2 4000.125 5.0 6.5 9 9 9\n2 1 7.0 8.75 -9.0 9 9 9\n",
        "No N E Height Elevation Code\n1 -2.25 1.5 0 3 12\n2 5 4000.125 0 6.5 EP left\n3 8.75 7 0 -9 14\n",
        ",1.5,,\u22122.25,3\n,4000.125,,5,6.5\n,7,,8.75,\u22129\n",
        "Easting [mm],Northing [mm],Height [cm]\n1500,-2250,300\n4000125,5000,650\n7000,8750,-900\n",
        "intensity,Points:0,Points:1,Points:2\n,1.5,-2.25,3\n1,4000.125,5,6.5\nN/A,7,8.75,-9\n",
    ],
)
def test_text_as_people_and_spreadsheets_save_it(tmp_path: Path, text: str) -> None:
    (tmp_path / "cloud.CSV").write_bytes(text.encode())
    np.testing.assert_allclose(rl.read(tmp_path / "cloud.CSV").xyz, POINTS, rtol=1e-7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n4 5\n", "line 2: it has 2 values"),
        ("x,y,z\n1,2,3\n\n4,five,6\n", "line 4: 'five' is not a number"),
        ("x,y,z\n1,,3\n", "is empty"),
        ("1,500\t2,250\t3,000\n", "decimals or thousands"),
        ("range,azimuth,elevation\n1,2,3\n", "no x, y and z"),
        ("lat,lon,alt\n47.1,8.2,400\n", "in degrees"),
        ("(1.5),2.5,3.5,0.1\n(4.5),5.5,6.5,0.2\n(7.5),8.5,9.5,0.3\n", "line 1: '(1.5)' is not a number"),
        ("5\n1 2 3\n", "promises 5 points"),
    ],
)
def test_doubtful_text_is_refused_with_its_cause(tmp_path: Path, text: str, cause: str) -> None:
    (tmp_path / "cloud.txt").write_text(text)
    assert cause in refusal("info", tmp_path / "cloud.txt")


def test_arrays_of_any_layout_are_clouds_but_images_are_not(tmp_path: Path) -> None:
    wide = np.c_[POINTS, [0.1, 0.2, 0.3], [[255, 0, 7]] * 3]
    records = np.rec.fromarrays(
        [*POINTS.T, [1, 2, 3]], names="x,y,z,ring", formats="f4,f4,f8,u2", aligned=True
    )
    for array, fields in [
        (POINTS.astype(">f4"), []),
        (np.asfortranarray(wide), ["intensity", "red", "green", "blue"]),
        (records, ["ring"]),
    ]:
        np.save(tmp_path / "cloud.npy", array)
        cloud = rl.read(tmp_path / "cloud.npy")
        np.testing.assert_array_equal(cloud.xyz, POINTS)
        assert list(cloud.fields) == fields
    run("project", tmp_path / "cloud.npy", "--width", 4, "--height", 8, "-o", tmp_path / "image.npy")
    assert "is a range image" in refusal("info", tmp_path / "image.npy")
    np.save(tmp_path / "cloud.npy", np.ones((3, 1000)))
    assert "transpose" in refusal("info", tmp_path / "cloud.npy")


@pytest.mark.parametrize("extension", ["txt", "npy", "pcd"])
def test_what_lies_beside_the_scans_is_not_taken_for_one(tmp_path: Path, drive: Path, extension: str) -> None:
    poses = rl.Sequence(drive).poses[:3]
    for path in scans_of(drive)[:3]:
        save = {"txt": np.savetxt, "npy": np.save, "pcd": rl.write}[extension]
        save(tmp_path / f"{path.stem}.{extension}", points_of(path))
    for name in "poses.txt", "04.csv", "04.txt", "kiss.txt":
        np.savetxt(tmp_path / name, poses[:, :3].reshape(-1, 12))
    for number in range(3):
        np.savetxt(tmp_path / f"00000{number}_boxes.txt", np.ones((5, 7)))
    np.savetxt(tmp_path / "times.txt", [0, 0.1, 0.2])
    np.savetxt(tmp_path / "odom.txt", np.ones((3, 6)))
    np.save(tmp_path / "poses.npy", poses)
    (tmp_path / "README.txt").write_text("Three scans of a street.\n")
    sequence = rl.Sequence(tmp_path)
    assert sequence.names == ["000000", "000001", "000002"]
    np.testing.assert_allclose(sequence.poses, poses, atol=1e-9)
