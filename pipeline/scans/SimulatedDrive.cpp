#include "pipeline/scans/SimulatedDrive.h"

#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/poses/Kitti.h"

namespace rangeloom {

ScanSource simulateDrive(const DriveSpec& spec)
{
    ScanSource drive;
    drive.name = fmt::format("simulated drive, seed {}", spec.seed);
    for (std::int64_t scan = 0; scan < spec.scans; ++scan) {
        drive.scanNames.push_back(numberedName(scan));
        drive.poses.push_back(drivePose(spec, scan));
        drive.truePoses.push_back(trueDrivePose(spec, scan));
        drive.timesS.push_back(double(scan) * driveScanPeriodS);
    }
    drive.readPoints = [spec](std::int64_t scan, const Progress&) { return driveScan(spec, scan); };
    drive.identity = spec.checksum();
    drive.trajectory = std::make_shared<Trajectory>(drive.poses, drive.timesS);
    drive.isSimulated = drive.trustsPoses = true;
    return drive;
}

void saveDrive(const ScanSource& drive, const Path& folder, const Progress& progress)
{
    if (isThere(folder) && entriesOf(folder) != std::filesystem::directory_iterator())
        throw FileError(
            folder, "it is not empty; a drive is saved in a new folder, so that no real scan is replaced");
    prepareFolder(folder / "velodyne");
    prepareFolder(folder / "labels");
    std::atomic<std::int64_t> done = 0;
    parallelEach(drive.size(), [&](std::int64_t i) {
        const PointCloud scan = drive.read(i);
        const Field labels = findField(scan.fields, "label")->converted(Scalar::of<std::uint32_t>());
        writeCloudFile(folder / "velodyne" / (numberedName(i) + ".bin"), scan.toTable());
        writeLabels(folder / "labels" / (numberedName(i) + ".label"), {labels.storage, labels.rows});
        progress.step("Saving the drive", double(++done), double(drive.size()));
    });
    const Pose toCamera = usualLidarToCamera(); // KITTI's poses are those of a camera
    std::string poses, truePoses, times;
    for (std::int64_t i = 0; i < drive.size(); ++i) {
        poses += kittiPoseLine(toCamera * drive.poses[i] * toCamera.inverse());
        truePoses += kittiPoseLine(toCamera * drive.truePoses.at(i) * toCamera.inverse());
        times += fmt::format("{:.6f}\n", double(i) * driveScanPeriodS);
    }
    std::string calibration;
    for (int camera = 0; camera < 4; ++camera)
        calibration += fmt::format("P{}: {}", camera, kittiPoseLine({}));
    writeText(folder / "calib.txt", calibration + "Tr: " + kittiPoseLine(toCamera));
    writeText(folder / "times.txt", times);
    writeText(folder / "true_poses.txt", truePoses);
    writeText(folder / "poses.txt", poses);
}

} // namespace rangeloom
