"""Writes small recordings and surveys for the fuzzer to start from, into a folder for each parser.

tests/fuzz/seeds.py FOLDER
"""

import struct
import sys
import tempfile
from pathlib import Path

import numpy as np
import pye57
from laspy.vlrs.known import WktCoordinateSystemVlr

sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))
from bags import KINDS, Bag, records_of, shifted, stamp_of  # noqa: E402
from surveys import FEET_IN_WKT2, METRES_AND_FEET, geo_keys, random_las  # noqa: E402

POINTS = np.arange(1, 25, dtype="f4").reshape(6, 4)


def recordings(scratch: Path) -> dict[str, bytes]:
    seeds = {}
    for kind in KINDS:
        with Bag(scratch / kind, kind) as bag:
            bag.transforms(0, [("base_link", "lidar", shifted(1, 0, 2))], "/tf_static")
            for frame in range(2):
                bag.cloud(stamp_of(frame), records_of(POINTS).reshape(2, 3), row_padding=frame)
                bag.pose(stamp_of(frame), shifted(frame, 0, 0))
        path = bag.path if bag.is_ros1 else next(bag.path.glob("drive.*"))
        seeds[f"{kind.split('-')[0]}/{kind}"] = path.read_bytes()
        cloud = bag.cloud_message(stamp_of(0), records_of(POINTS).reshape(2, 3), row_padding=3)
        seeds[f"messages/{bag.is_ros1}"] = bag.serialised(cloud)
    livox = struct.pack("<IIII1sQI4sI", 0, 1, 2, 1, b"a", 3, 2, b"", 2) + bytes(range(38))
    return {**seeds, "messages/livox": livox}


def surveys(scratch: Path) -> dict[str, bytes]:
    seeds = {}
    keys = geo_keys({1024: 1, 3072: 2263, 4099: 9002})
    for number, record in (
        (3, keys),
        (6, WktCoordinateSystemVlr(METRES_AND_FEET)),
        (10, WktCoordinateSystemVlr(FEET_IN_WKT2)),
    ):
        for extension in "las", "laz":
            random_las(number, (record,), count=5).write(scratch / f"seed.{extension}")
            seeds[f"{extension}/{number}"] = (scratch / f"seed.{extension}").read_bytes()
    with pye57.E57(str(scratch / "seed.e57"), mode="w") as e57:
        data = dict(
            zip(
                ["cartesianX", "cartesianY", "cartesianZ", "intensity"],
                POINTS.T.astype("f8").copy(),
                strict=True,
            )
        )
        e57.write_scan_raw(data, translation=np.ones(3))
        wholes = {name: np.arange(6, dtype="u1") for name in ("colorRed", "colorGreen", "colorBlue")}
        e57.write_scan_raw({**data, **wholes, "cartesianInvalidState": np.arange(6, dtype="i1") % 3})
    pages = np.fromfile(scratch / "seed.e57", "u1").reshape(-1, 1024)
    seeds["e57/cartesian"] = pages[:, :1020].tobytes()  # the fuzzer adds the checksums
    spherical = {
        b"cartesianX": b"sphericalRange",
        b"cartesianY": b"sphericalAzimuth",
        b"cartesianZ": b"sphericalElevation",
    }
    text = seeds["e57/cartesian"]
    for old, new in spherical.items():
        text = text.replace(old, new)
    length = struct.unpack("<Q", text[32:40])[0] + len(text) - len(seeds["e57/cartesian"])
    return {**seeds, "e57/spherical": text[:32] + struct.pack("<Q", length) + text[40:]}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in {**recordings(Path(scratch)), **surveys(Path(scratch))}.items():
            path = Path(sys.argv[1]) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


if __name__ == "__main__":
    main()
