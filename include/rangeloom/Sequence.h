// Scans in order, with their poses and times where they have any. docs/sequences.md lists the layouts.
#pragma once

#include "rangeloom/RangeImage.h"
#include "rangeloom/Trajectory.h"

#include <iterator>

namespace rangeloom {

struct ScanSource;

struct Scan {
    std::string name; // "000042"
    Cloud cloud;      // as stored; its viewpoint, if any, is where the sensor stood among these points
    std::optional<Pose> pose;    // from the sensor's frame to the world's
    std::optional<double> timeS; // from its name, or from times.txt
};

// A box around what carries the sensor, such as a car or a person. It is in metres, in each scan's own frame:
// that of its viewpoint, if it has one.
struct CarrierBox {
    Vector3 low, high;
};

// Scans are read when they are asked for, so a drive need not fit in memory. A sequence never changes, so
// copies are cheap and any thread may read scans from it.
class RANGELOOM_API Sequence {
public:
    // Scans that are in memory, with one pose each or with none.
    Sequence(const std::vector<Cloud>& scans, const std::vector<Pose>& poses);

    Sequence(const Sequence&) = default; // moving copies too, so that the source stays usable
    Sequence& operator=(const Sequence&) = default;

    std::int64_t size() const;
    Scan operator[](std::int64_t index) const; // reads it

    const std::vector<Pose>& poses() const;        // empty where none were found
    const std::vector<std::string>& notes() const; // where the poses came from, and how they were read

    // The LiDAR's poses. Where the pose file shares the scans' clock, it has all of that file's.
    const Trajectory& trajectory() const;
    const std::vector<std::string>& leftOut() const; // the names of the scans that had no pose

    Sequence withPoses(const std::vector<Pose>& poses) const;

    // One whose poses merge() and clean() do not check, as ScanOptions::trustPoses gives.
    Sequence trusted() const;

    // One whose points within the box have no return, as ScanOptions::carrier gives.
    Sequence withoutCarrier(const CarrierBox& carrier) const;

    // In the layout and frame of the file that the poses were read from, or else as KITTI's rows of the
    // LiDAR. No input is replaced. Returns notes on how they were written.
    std::vector<std::string> writePoses(const Path& path) const;

    // The scans from place `first` up to but not including `end`. Their sensor model is still fitted to the
    // whole sequence, so each has the image that it has there.
    Sequence frames(std::int64_t first, std::int64_t end) const;

    struct Iterator {
        using iterator_category = std::input_iterator_tag;
        using value_type = Scan;
        using difference_type = std::int64_t;
        using pointer = void;
        using reference = Scan;

        const Sequence* sequence;
        std::int64_t index;

        Scan operator*() const { return (*sequence)[index]; }
        Iterator& operator++() { return ++index, *this; }
        Iterator operator++(int) { return {sequence, index++}; }
        bool operator==(const Iterator& other) const { return index == other.index; }
        bool operator!=(const Iterator& other) const { return index != other.index; }
    };
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, size()}; }

    // For the library's own use.
    explicit Sequence(const ScanSource& source);
    const ScanSource& source() const { return *m_source; }

private:
    std::shared_ptr<const ScanSource> m_source;
};

// Whether a pose file holds the LiDAR's poses or a camera's. Camera poses are converted with the matrix Tr of
// KITTI's calib.txt.
enum class PoseFrame { Auto, Camera, Lidar };

struct ScanOptions {
    Path poses = {}; // any kind in docs/poses.md; by default they are looked for beside the scans
    PoseFrame poseFrame = PoseFrame::Auto;
    ReadOptions reading = {};
    bool findPoses = true;              // false leaves pose files alone, for work that needs none
    std::optional<Pose> extrinsic = {}; // the LiDAR's pose on the body whose poses these are
    bool trustPoses =
        false;           // takes the likeliest reading of the poses, and does not check it against the scans
    bool deskew = false; // corrects each sweep for motion, by its points' own times
    std::optional<CarrierBox> carrier = {}; // the points within it are dropped
};

// A folder of scans (they may be in its velodyne/, Scans/ or pcd/), or one scan.
RANGELOOM_API Sequence openScans(const Path& path, const ScanOptions& options = {},
                                 const Progress& progress = {});

// Several files and folders, in the order given.
RANGELOOM_API Sequence openScans(const std::vector<Path>& paths, const ScanOptions& options = {},
                                 const Progress& progress = {});

inline Sequence openScans(std::initializer_list<Path> paths, const ScanOptions& options = {},
                          const Progress& progress = {})
{
    return openScans(std::vector<Path>(paths), options, progress);
}

// A file of poses alone, named 000000, 000001 and so on. It has no scans to read, and is only for
// exportDataset() with SequenceView::Map and DatasetOptions::map, which `options.reading` is then for.
RANGELOOM_API Sequence openPoses(const Path& file, const ScanOptions& options = {});

// The one model that exportDataset() would use for all the scans.
RANGELOOM_API SensorModel fitSensor(const Sequence& scans, const ImageOptions& options = {},
                                    const Progress& progress = {});

struct MergeOptions {
    double voxelM = 0; // above 0, only the first point in each cube of this size is kept
    BackendChoice backend = BackendChoice::Auto;
    double marginM = 0.2; // poses under which the scans disagree by more are refused
    Vector3 origin = {};  // is subtracted from every point, so that float32 can hold a map that lies far away
    std::optional<ClipBox> clip = {}; // in the world's frame, before the origin is subtracted
};

struct MergeSummary {
    std::int64_t points = 0, invalid = 0, written = 0;
    std::string backend; // "cpu" or "cuda"
    std::vector<std::string> notes;
    std::int64_t carrier = 0; // points dropped within ScanOptions::carrier, which `invalid` does not count
    std::int64_t clipped = 0; // points beyond MergeOptions::clip
};

// Writes the scans as one cloud in the world's frame, scan by scan. Throws DataError for poses that do not
// fit the scans, as mergedCloud() and clean() do.
RANGELOOM_API MergeSummary merge(const Sequence& scans, const Path& output, const MergeOptions& options = {},
                                 const Progress& progress = {});

// The scans as one cloud in memory, in the world's frame. Every point keeps its place, even with no return.
RANGELOOM_API Cloud mergedCloud(const Sequence& scans, const Progress& progress = {});

} // namespace rangeloom
