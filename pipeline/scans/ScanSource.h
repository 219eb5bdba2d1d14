// Scans in order, with what is known of each: its frame, pose, time and labels. Every job reads scans through
// this, which OpenScans.cpp makes from files, and OpenStored.cpp from a file of several. The public Sequence
// is a handle to it.
#pragma once

#include "core/Error.h"
#include "core/PointCloud.h"
#include "io/clouds/StoredScans.h"
#include "rangeloom/Sequence.h"

#include <span>

namespace rangeloom {

enum class Labels { Read, Skip };

// What the quick check found (pipeline/poses/Agreement.h).
struct PoseAgreement {
    struct Figure {
        double errorM = 0, provenM = 0; // as in Disagreement
        bool hasEvidence = false;
    };

    Figure neighbours, revisits, jump;
    std::int64_t jumpAt = 0; // the scan
};

struct PoseOrigin;

struct ScanSource {
    std::string name;
    std::vector<std::string> scanNames;
    std::vector<Pose> poses;    // from the sensor's frame to the world's; empty where there are none
    std::vector<double> timesS; // likewise
    std::vector<std::string> notes;

    // Of the whole sequence, also in a part that frames() cut.
    std::shared_ptr<const Trajectory> trajectory = std::make_shared<Trajectory>();
    std::shared_ptr<const PoseOrigin> poseOrigin; // if the poses are from a file
    Pose extrinsic;                               // that the options gave
    std::vector<std::string> leftOut;             // the names of the scans that had no pose
    std::string poseDoubt;                        // why the poses may have been misread, if they may
    bool trustsPoses = false, deskews = false;
    std::optional<CarrierBox> carrier;
    std::string whyNoPoses;      // of a recording that has none
    bool isInWorldFrame = false; // its clouds name a world frame as theirs

    // From takenInWorld(): the poses that only say where the sensor stood, of the whole sequence.
    std::shared_ptr<const std::vector<Pose>> placesInWorld;
    bool hasOnlyPoses = false; // from openPoses(): reading a scan throws

    std::optional<PoseAgreement> agreement; // of these very scans and poses, if it has been measured

    // A scan's points and fields, without its labels. Its viewpoint, if it has one, is where the sensor stood
    // among those points. Any thread may call this.
    std::function<PointCloud(std::int64_t, const Progress&)> readPoints;

    // For scans on disk; otherwise empty.
    std::vector<Path> files;
    std::vector<Path> inputs;          // every file that is read, which no output may replace
    Path scanFolder;                   // if the scans are all those of one folder
    std::vector<Path> searchedFolders; // where a new cloud would be taken for a scan the next time
    ReadOptions reading;
    Path predictions; // a .label file or a folder of them, which read() adds beside the labels

    // For scans that share a file, in place of `files`; otherwise null and empty.
    std::shared_ptr<const StoredScans> stored;
    std::vector<std::int64_t> numbers; // of each scan in that

    // For scans without files: equal only if the scans are. For a simulated drive, it is a checksum of its
    // settings.
    std::uint64_t identity = 0;
    bool isSimulated = false;
    std::vector<Pose> truePoses; // of a simulated drive: without their noise

    // Where frames() cut this from a longer source.
    std::shared_ptr<const ScanSource> cutFrom;
    std::int64_t firstInWhole = 0;

    std::int64_t size() const { return std::ssize(scanNames); }
    const ScanSource& whole() const { return cutFrom ? *cutFrom : *this; }

    bool isRecorded() const { return stored && stored->stampNs; }

    // The next three are for whatever opens it.
    void takeOptions(const ScanOptions& options);
    void readFromStored(); // sets readPoints
    // Takes out the scans that have no pose, and names them in a note.
    void leaveOut(const std::vector<bool>& hasPose);

    std::optional<double> timeOf(std::int64_t index) const;
    // Of every frame of a recording, even those that are left out; otherwise empty.
    std::vector<std::int64_t> allStampsNs(const Progress& progress) const;

    // From place `first` up to but not including `end`. Throws UsageError if that leaves none.
    ScanSource frames(std::int64_t first, std::int64_t end) const;

    // The same, as a user names them: scans that share a file by their numbers in it, whichever are left out.
    ScanSource numberedFrames(std::int64_t first, std::int64_t end) const;

    bool hasFasterPoses() const; // than scans, in its trajectory

    // With other poses, which its trajectory follows. Throws UsageError.
    ScanSource withPoses(const std::vector<Pose>& newPoses) const;

    ScanSource withoutCarrier(const CarrierBox& box) const;

    // `given` may also be the folder that holds predictions/. Throws FileError.
    ScanSource withPredictions(const Path& given) const;

    PointCloud read(std::int64_t index, Labels labels = Labels::Read, const Progress& progress = {}) const;

    std::optional<Path> labelsOf(std::int64_t index) const;
    Path predictionsOf(std::int64_t index) const; // the file need not exist

    // For messages: the scan's file, or else its name.
    Path pathOf(std::int64_t index) const;

    void requirePoses() const;
    void requireSettledPoses() const;          // and no doubt of how they were read
    void checkIndex(std::int64_t index) const; // a caller's; throws UsageError

    // Of the world's coordinates.
    glm::dvec3 origin() const { return originNear(positionOf(poses.at(0))); }

    // The motion that takes a scan, as read() gave it, into the world's frame.
    Pose toWorld(std::int64_t index, const PointCloud& scan) const;
    // Whole metres near the scan's points, in the world.
    glm::dvec3 centreOf(std::int64_t index, const PointCloud& scan) const;
    // The scan in the world's frame, with its coordinates relative to `origin`.
    PointCloud inWorld(std::int64_t index, const PointCloud& scan, const glm::dvec3& origin) const;

    // Throws if a cloud written there would replace an input, or be taken for a scan from then on.
    void checkCloudOutput(const Path& cloud) const;
};

// Throws UsageError for options that contradict each other.
void checkScanOptions(const ScanOptions& options);

// Corrects the sweeps and checks the poses, as far as the options ask for those.
Sequence finishOpening(ScanSource source, const ScanOptions& options, const Progress& progress);

// One file, or one frame of a recording, as a source of one scan.
ScanSource openScan(const Path& path, const ReadOptions& options);

// The file or the folder itself, or else the predictions/ in it. Throws FileError unless it can serve that
// many scans.
Path findPredictions(const Path& given, std::int64_t scans);

// A caller's poses: none, or a valid one for each scan.
void validatePoses(std::span<const Pose> poses, std::int64_t scans);

// The files' stems; or their whole names, numbered if need be, where stems would clash.
std::vector<std::string> distinctNames(const std::vector<Path>& files);

// "000042"
std::string numberedName(std::int64_t index);

// For a sample spread over a sequence: the middle of one of `parts` equal parts of `size` items.
inline std::int64_t middleOfPart(std::int64_t part, std::int64_t parts, std::int64_t size)
{
    return (2 * part + 1) * size / (2 * parts);
}

} // namespace rangeloom
