// A point cloud on the host with its fields, and the files that hold one.
#pragma once

#include "rangeloom/Pose.h"
#include "rangeloom/Progress.h"
#include "rangeloom/Views.h"

#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace rangeloom {

struct PointCloud;

// A cloud never changes, so copies share their points and any thread may read them. Coordinates are kept
// as float32 about a double-precision origin, so that a UTM map keeps its millimetres.
class RANGELOOM_API Cloud {
public:
    Cloud();
    Cloud(const Cloud&) = default; // moving copies too, so that the source stays usable
    Cloud& operator=(const Cloud&) = default;

    // Copies points from host memory. Their intensities and rings become the fields "intensity" and "ring".
    explicit Cloud(const PointsView& points);

    // With a copy of one number for each point, in place of any field of that name. A field named "ring"
    // says which beam measured each point.
    template <class Number>
    Cloud withField(const std::string& name, const std::vector<Number>& values) const
    {
        if (std::int64_t(values.size()) != size())
            throw UsageError("the field '" + name + "' needs one value for each point");
        return withField(name, values.data(), sizeof(Number));
    }

    // Likewise from strided memory, as in `withField("t", &points[0].t, sizeof(points[0]))`.
    template <class Number>
    Cloud withField(const std::string& name, const Number* first, std::int64_t strideBytes) const
    {
        static_assert(std::is_arithmetic_v<Number> && sizeof(Number) <= 8);
        const char kind = std::is_floating_point_v<Number> ? 'F' : std::is_signed_v<Number> ? 'I' : 'U';
        return withField(name, kind, int(sizeof(Number)), first, strideBytes);
    }

    // With the sensor standing there, as a PCD's VIEWPOINT says.
    Cloud withViewpoint(const Pose& sensor) const;

    std::int64_t size() const;
    Vector3 point(std::int64_t index) const; // NaN for a point with no return
    std::optional<Pose> viewpoint() const;   // where the sensor stood among the points, if not at the origin

    // For a scan that its file keeps in the sensor's frame, with its pose in the world as the VIEWPOINT: that
    // pose. write() stores it again.
    std::optional<Pose> poseInWorld() const;

    std::vector<std::string> fieldNames() const; // all but x, y and z
    std::vector<double> field(const std::string& name) const;

    // What the reader of its file had to say, such as that labels were left out.
    const std::vector<std::string>& notes() const;

    // In the format of the extension. Returns a note if that has no place for some of the fields, or for the
    // viewpoint.
    std::vector<std::string> write(const Path& path) const;

    // For the library's own use.
    explicit Cloud(const PointCloud& data);
    const PointCloud& data() const { return *m_data; }

private:
    Cloud withField(const std::string& name, char kind, int bytes, const void* first,
                    std::int64_t strideBytes) const;

    std::shared_ptr<const PointCloud> m_data;
};

// Keeps the points from `low` to `high`, the faces included. It is open on every side that is not set, so
// `box.high.z = 2.5` alone takes off a ceiling.
struct RANGELOOM_API ClipBox {
    static constexpr double open = std::numeric_limits<double>::infinity();

    Vector3 low{-open, -open, -open}, high{open, open, open};

    void validate() const; // throws UsageError if it is empty

    bool operator==(const ClipBox& other) const { return low == other.low && high == other.high; }
    bool operator!=(const ClipBox& other) const { return !(*this == other); }
};

struct ReadOptions {
    std::optional<int> binFloats = {}; // floats a point in a .bin, where its contents do not tell
    Path labels = {};                  // a .label file or a folder of them; by default, beside the scan
    std::string topic = {};            // of a recording's clouds; by default, its only such topic

    // For readCloud(): one frame of a recording, or one scan of an E57 or a PTX. The first is 0.
    std::optional<std::int64_t> frame = {};
};

// The scans of an E57 or a PTX come as one cloud. Throws FileError.
RANGELOOM_API Cloud readCloud(const Path& path, const ReadOptions& options = {},
                              const Progress& progress = {});

struct FileFormat {
    std::string extension;   // ".pcd"
    std::string description; // "Point Cloud Library"
    bool canWrite = true;
};

// Those that readCloud() and Cloud::write() know.
RANGELOOM_API std::vector<FileFormat> cloudFormats();

// Those of ROS recordings, which openScans() reads.
RANGELOOM_API std::vector<FileFormat> recordingFormats();

struct RecordedTopic {
    std::string name, type; // "/points", "sensor_msgs/msg/PointCloud2"
    std::int64_t messages = 0;
    bool holdsClouds = false, holdsPoses = false; // for ReadOptions::topic, and for ScanOptions::poses
};

// Of a recording, in alphabetical order. Throws FileError.
RANGELOOM_API std::vector<RecordedTopic> listTopics(const Path& recording, const Progress& progress = {});

} // namespace rangeloom
