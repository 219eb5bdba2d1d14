#include "pipeline/scans/FindPoses.h"

#include "io/files/Folder.h"
#include "pipeline/scans/PairPoses.h"

namespace rangeloom {
namespace {

namespace fs = std::filesystem;

// Beside the scan, or else beside its folder. It need not exist.
Path fileNear(const Path& scan, const char* name)
{
    const Path folder = fs::absolute(scan).parent_path(), beside = entryNamed(folder, name);
    return isThere(beside) ? beside : entryNamed(folder.parent_path(), name);
}

bool mayHoldPoses(const std::string& name)
{
    const std::vector<FileFormat> formats = poseFormats();
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    return (has("pose") || has("traj") || has("tum") || has("groundtruth")) &&
           std::any_of(formats.begin(), formats.end(),
                       [&](const FileFormat& f) { return name.ends_with(f.extension); });
}

// Beside the scans, or else beside their folder.
Path findPoseFile(const Path& scanFolder)
{
    for (const Path& folder : {scanFolder, (scanFolder / "..").lexically_normal()}) {
        for (const char* usual : {"poses.txt", "optimized_poses.txt"}) {
            if (Path file = entryNamed(folder, usual); isFile(file))
                return file;
        }
        const auto found = entriesOf(folder, mayHoldPoses);
        if (found.size() > 1)
            fail("both {} and {} may hold its poses; name one with ScanOptions::poses",
                 found[0].filename().string(), found[1].filename().string());
        if (!found.empty())
            return found[0];
    }
    return {};
}

// The axis of its own frame along which the sensor nearly always travels, or -1.
int travelAxis(const std::vector<Pose>& poses)
{
    constexpr double tellingM = 5;     // a shorter drive may be all manoeuvring
    constexpr double alongAxis = 0.95; // within 18 degrees
    glm::dvec3 travelled(0.0);
    for (size_t i = 1; i < poses.size(); ++i)
        travelled += positionOf(poses[i - 1].inverse() * poses[i]);
    for (int axis = 0; axis < 3; ++axis) {
        if (travelled[axis] > std::max(tellingM, alongAxis * glm::length(travelled)))
            return axis;
    }
    return -1;
}

// KITTI's poses are its camera's, which looks along z where a LiDAR looks along x. Taking one for the
// other gives a map of nonsense, so where the motion contradicts the files, the user must say.
// Returns whether the poses were a camera's.
bool toLidarFrame(Trajectory& trajectory, const Path& calibration, PoseFrame frame)
{
    if (frame == PoseFrame::Lidar)
        return false;
    if (frame == PoseFrame::Auto && (!trajectory.timesS.empty() || !isThere(calibration))) {
        if (travelAxis(trajectory.poses) == 2)
            fail("the poses travel along z, as a camera's do; put KITTI's calib.txt beside the scans' folder "
                 "and choose PoseFrame::Camera, or choose PoseFrame::Lidar");
        return false;
    }
    const Pose tr = readLidarToCamera(calibration);
    const int before = travelAxis(trajectory.poses);
    for (Pose& pose : trajectory.poses)
        pose = tr.inverse() * pose * tr;
    if (frame == PoseFrame::Auto && before == 0 && travelAxis(trajectory.poses) != 0)
        fail(
            "the poses travel along x, as a LiDAR's do, yet there is a calib.txt; choose PoseFrame::Lidar or "
            "PoseFrame::Camera");
    return true;
}

} // namespace

void findPoses(ScanSource& source, const ScanOptions& options)
{
    const Path& first = source.files[0];
    const Path poseFile =
        options.poses.empty() ? findPoseFile(fs::absolute(first).parent_path()) : options.poses;
    if (poseFile.empty())
        return;
    Trajectory trajectory = readPoses(poseFile);
    withFile(poseFile, [&] {
        const Path times = fileNear(first, "times.txt"), calibration = fileNear(first, "calib.txt");
        const PairedPoses paired = pairPoses(source.files, trajectory, times);
        trajectory.poses = paired.poses;
        const bool ofCamera = toLidarFrame(trajectory, calibration, options.poseFrame);
        source.poses = trajectory.poses;
        source.inputs.insert(source.inputs.end(), {poseFile, times, calibration});
        source.notes.push_back(fmt::format("poses from {}, paired {}{}", poseFile.filename().string(),
                                           paired.how,
                                           ofCamera ? ", taken to the LiDAR's frame by calib.txt" : ""));
    });
}

std::vector<double> findTimes(const std::vector<Path>& files)
{
    try {
        std::vector<double> times = timestampsOf(files, fileNear(files[0], "times.txt"));
        toSeconds(times);
        return times;
    } catch (const FileError&) { // times are optional; pairing poses by them reports the fault
        return {};
    }
}

} // namespace rangeloom
