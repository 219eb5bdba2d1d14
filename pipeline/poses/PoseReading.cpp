#include "pipeline/poses/PoseReading.h"

#include "core/Median.h"
#include "io/files/Folder.h"
#include "io/poses/Kitti.h"

namespace rangeloom {
namespace {

struct Carriers {
    std::vector<PoseCarrier> all;
    std::string guess = {};
    std::vector<Path> inputs = {};
};

Pose scaled(const Pose& pose, double factor)
{
    return {pose.axes, positionOf(pose) * factor};
}

// Whether the rows are so far apart, in metres, that scans at their poses could hardly overlap.
bool takesGiantSteps(const PoseFile& file)
{
    constexpr double giantM = 10;
    constexpr std::int64_t tried = 16;
    std::vector<double> stepsM;
    for (std::int64_t row = 1; row < file.size(); row += file.size() / tried + 1)
        stepsM.push_back(distanceBetween(file.pose(row - 1, 0), file.pose(row, 0)));
    return median(stepsM) > giantM;
}

// The axis of its own frame along which the carrier nearly always travels, or -1.
int travelAxis(const PoseFile& file)
{
    constexpr double tellingM = 5;     // a shorter drive may be all manoeuvring
    constexpr double alongAxis = 0.95; // within 18 degrees
    constexpr std::int64_t mostSteps = 2000;
    glm::dvec3 travelled(0.0);
    const std::int64_t step = file.size() / mostSteps + 1;
    for (std::int64_t row = step; row < file.size(); row += step)
        travelled += positionOf(file.pose(row - step, 0).inverse() * file.pose(row, 0));
    for (int axis = 0; axis < 3; ++axis) {
        if (travelled[axis] > std::max(tellingM, alongAxis * glm::length(travelled)))
            return axis;
    }
    return -1;
}

Carriers imuCarrier(const PoseFile& oxts)
{
    const Path data = std::filesystem::absolute(oxts.inputs[0]).lexically_normal().parent_path();
    const Path calibration = fileNear(data.parent_path(), "calib_imu_to_velo.txt");
    if (!isThere(calibration))
        return {{{.fault = "the poses are the IMU's, and KITTI's calib_imu_to_velo.txt is neither in the "
                           "drive's folder nor "
                           "beside it; put it there, or give ScanOptions::extrinsic"}}};
    return {
        {{{}, readImuToLidar(calibration).inverse(), "taken to the LiDAR's frame by calib_imu_to_velo.txt"}},
        {},
        {calibration}};
}

// KITTI's poses are its camera's, which looks along z where a LiDAR looks along x.
Carriers lidarOrCamera(const PoseFile& file, const Path& scan, PoseFrame frame)
{
    const Path calibration = fileNear(scan, "calib.txt");
    const bool isCalibrated = isThere(calibration);
    const std::optional<Pose> tr = isCalibrated ? readLidarToCamera(calibration) : std::nullopt;
    const std::string advice =
        isCalibrated ? "calib.txt has no Tr line (LiDAR to camera); use that of KITTI's calibration download"
                     : fmt::format("there is no calib.txt; put KITTI's beside {}",
                                   scan == file.path ? "the poses" : "the scans' folder");
    const Pose toCamera = tr.value_or(usualLidarToCamera());
    const PoseCarrier lidar{.words = tr ? "as the LiDAR's own, without calib.txt" : ""};
    const PoseCarrier camera{
        toCamera.inverse(), toCamera, tr ? "taken to the LiDAR's frame by calib.txt" : "as a camera's",
        tr ? "" : "the poses are a camera's, and " + advice + ", or give ScanOptions::extrinsic"};
    if (frame == PoseFrame::Camera && !tr)
        fail("these are to be a camera's poses, but {}", advice);
    if (frame == PoseFrame::Camera)
        return {{camera}, {}, {calibration}};

    constexpr double turnedDeg = 25; // a Tr that turns by less keeps x forward
    const int axis = travelAxis(file);
    const bool looksLikeKitti = isCalibrated && (file.timesS.empty() || file.columns.timeMayBeIndex);
    const std::string choose = "choose PoseFrame::Lidar or PoseFrame::Camera";
    if (looksLikeKitti && !tr)
        return {{lidar, camera}, advice + ", or choose PoseFrame::Lidar", {calibration}};
    if (looksLikeKitti && axis == 0 && degreesBetween(toCamera, {}) > turnedDeg)
        return {{lidar, camera},
                "the poses travel along x, as a LiDAR's do, yet there is a calib.txt; " + choose,
                {calibration}};
    if (looksLikeKitti)
        return {{camera, lidar}, {}, {calibration}};
    if (axis == 2)
        return {{lidar, camera},
                "the poses travel along z, as a camera's do; " +
                    (tr ? choose : advice + ", or choose PoseFrame::Lidar"),
                {calibration}};
    return {tr ? std::vector{lidar, camera} : std::vector{lidar}, {}, {calibration}};
}

Carriers carriersOf(const PoseFile& file, const Path& scan, const ScanOptions& options)
{
    if (options.extrinsic)
        return {{{{}, *options.extrinsic, "taken to the LiDAR's frame by ScanOptions::extrinsic"}}};
    if (options.poseFrame == PoseFrame::Lidar ||
        (file.kind == PoseFile::Kind::LioSam && options.poseFrame == PoseFrame::Auto))
        return {{{}}};
    return file.kind == PoseFile::Kind::Oxts && options.poseFrame == PoseFrame::Auto
               ? imuCarrier(file)
               : lidarOrCamera(file, scan, options.poseFrame);
}

} // namespace

std::vector<Pose> PoseReading::posesAt(const PoseFile& file, const std::vector<Between>& places) const
{
    const auto carrierAt = [&](std::int64_t row) {
        const Pose stored = scaled(file.pose(row, layout), metresPerUnit);
        return isInverse ? stored.inverse() : stored;
    };
    std::vector<Pose> poses;
    poses.reserve(places.size());
    for (const Between& place : places) {
        Pose pose = carrierAt(place.from);
        if (place.share != 0)
            pose = interpolated(pose, carrierAt(place.to), place.share);
        poses.push_back(carrier.world * pose * carrier.lidar);
    }
    return poses;
}

Pose PoseReading::toStored(const Pose& lidar) const
{
    const Pose ofCarrier = carrier.world.inverse() * lidar * carrier.lidar.inverse();
    return scaled(isInverse ? ofCarrier.inverse() : ofCarrier, 1 / metresPerUnit);
}

PoseReadings readingsOf(const PoseFile& file, const Path& scan, const ScanOptions& options)
{
    const Carriers carriers = carriersOf(file, scan, options);
    const std::vector<PoseLayout>& layouts = file.columns.layouts;
    PoseReadings readings{{}, carriers.guess, carriers.inputs};
    if (!file.columns.hasUsualLayout)
        readings.guess =
            fmt::format("it may hold {} or {}; give it a row of titles, such as \"{}\"", layouts[0].words,
                        layouts[1].words,
                        layouts[0].kind == PoseLayout::Rotation::Angles ? "x y z roll_deg pitch_deg yaw_deg"
                                                                        : "x y z qx qy qz qw");
    for (const bool isInverse : {false, true}) {
        for (const PoseCarrier& carrier : carriers.all) {
            for (size_t layout = 0; layout < layouts.size(); ++layout) {
                if (!isInverse || file.kind == PoseFile::Kind::Text)
                    readings.all.push_back({layout, isInverse, carrier});
            }
        }
    }
    if (!file.columns.namesPositionUnit && file.kind == PoseFile::Kind::Text && takesGiantSteps(file)) {
        for (const double metresPerUnit : {0.01, 0.001})
            readings.all.push_back({0, false, carriers.all[0], false, metresPerUnit});
    }
    if (!options.extrinsic && options.poseFrame == PoseFrame::Auto) {
        // Along a street, walls and ground agree under such poses, and too little else may be left to refuse
        // them.
        PoseCarrier turned = carriers.all[0];
        turned.lidar = turned.lidar * Pose::fromRows({-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0});
        turned.words = "with the LiDAR turned by 180°";
        turned.fault = "the scans agree only if the LiDAR faces backwards on what these poses are of; give "
                       "its place with "
                       "ScanOptions::extrinsic, such as 0,0,0,0,0,180";
        readings.all.push_back({0, false, turned, true});
    }
    return readings;
}

} // namespace rangeloom
