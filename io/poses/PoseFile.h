// A file of poses, one to a row. It keeps the text of its rows, so that they can be read in more than one
// way, and written again with nothing changed but the poses.
#pragma once

#include "io/poses/PoseLayout.h"
#include "rangeloom/Cloud.h"

#include <memory>

namespace rangeloom {

struct PoseFile {
    enum class Kind { Text, LioSam, Oxts }; // the last two are held as the text of a table too

    Path path;
    Kind kind = Kind::Text;
    std::vector<Path> inputs = {}; // every file that was read
    PoseColumns columns = {};

    std::shared_ptr<const std::string> text = {};
    std::string_view head = {};              // all before the first row
    std::vector<std::string_view> rows = {}; // in the order of their times, if they have any
    std::vector<double> timesS = {};         // for each row; or empty
    double timeUnitsPerSecond = 1;
    std::vector<double> numbers = {}; // of the rows' scans; or empty

    std::int64_t size() const { return std::ssize(rows); }
    Pose pose(std::int64_t row, size_t layout) const;

    // A row with another pose, and perhaps another time; the rest of it is as it was.
    std::string rewritten(std::int64_t row, size_t layout, const Pose& pose,
                          std::optional<double> timeS) const;
};

// The extensions under which pose files are looked for. Text is read by its contents, whatever its extension.
std::vector<FileFormat> poseFormats();

// Any of the kinds in docs/poses.md: a table, LIO-SAM's transformations.pcd, or KITTI's folder oxts/.
// Throws FileError.
PoseFile readPoses(const Path& path);

// Of a table that is in memory.
PoseFile parsePoses(const Path& path, std::string text);

} // namespace rangeloom
