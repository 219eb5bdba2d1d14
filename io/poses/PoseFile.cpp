#include "io/poses/PoseFile.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/files/InputFile.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace rangeloom {
namespace {

using Words = std::vector<std::string_view>;

// Calls `take` for each line that is not blank, and adds the place to its errors.
void forEachRow(const Path& path, const std::function<void(std::string_view line, const Words&)>& take)
{
    const std::string text = withLineFeeds(readText(path, limits::poseFileBytes));
    withFile(path, [&] { refuseUtf16(text); });
    int number = 1;
    try {
        for (std::string_view rest = text; !rest.empty(); ++number) {
            const std::string_view line = takeLine(rest);
            if (std::ssize(line) > limits::headerBytes)
                fail("it is past the limit of {}", bytesText(limits::headerBytes));
            const Words row = words(line, " \t\r,;:\"");
            if (!row.empty())
                take(line, row);
        }
    } catch (const DataError& error) {
        throw FileError(path, fmt::format("line {}: {}", number, error.what()));
    }
}

// A spreadsheet's error, such as "#N/A", is no comment: skipping its row would shift every later pose.
bool isComment(const Words& row)
{
    return row[0][0] == '#' && row[0] != "#N/A" && !row[0].ends_with('!') && !row[0].ends_with('?');
}

// Where a row of titles puts t, x, y, z, qx, qy, qz and qw.
struct TitledColumns {
    std::array<size_t, 8> places;
    size_t count;
};

std::optional<TitledColumns> titledColumns(Words titles)
{
    std::erase_if(titles, [](std::string_view word) {
        return word == "#" || word[0] == '[' || word[0] == '(';
    }); // units
    TitledColumns columns{{}, titles.size()};
    columns.places.fill(titles.size());
    for (size_t i = titles.size(); i-- > 0;) { // so that the first of a kind wins
        const std::string title = lowered(titles[i].substr(titles[i][0] == '#'));
        const auto has = [&](const char* part) { return title.find(part) != std::string::npos; };
        const size_t axis = std::string_view("xyzw").find(title.back());
        if (title == "t" || has("time") || has("stamp"))
            columns.places[0] = i;
        else if (axis < 4 && (has("q") || has("orientation") || has("rot") || axis == 3))
            columns.places[4 + axis] = i;
        else if (axis < 3)
            columns.places[1 + axis] = i;
    }
    const bool whole = std::count(columns.places.begin(), columns.places.end(), titles.size()) == 0;
    return whole ? std::optional(columns) : std::nullopt;
}

Words inTumOrder(const Words& row, const TitledColumns& columns)
{
    // Other words may stand around the eight titles, as in "# format: t x y z qx qy qz qw".
    const auto [first, last] = std::minmax_element(columns.places.begin(), columns.places.end());
    const bool justThose = row.size() == columns.places.size() && *last - *first + 1 == row.size();
    if (row.size() != columns.count && !justThose)
        fail("it has {} values under {} titles", row.size(), columns.count);
    Words ordered;
    for (const size_t place : columns.places)
        ordered.push_back(row[place - (justThose ? *first : 0)]);
    return ordered;
}

std::vector<double> numbersOf(const Words& row, size_t first = 0)
{
    std::vector<double> numbers;
    for (size_t i = first; i < row.size(); ++i) {
        numbers.push_back(parseNumber<double>(row[i]).value_or(NAN));
        if (!std::isfinite(numbers.back()))
            fail("{} is not a finite number", excerpt(row[i]));
    }
    return numbers;
}

Pose matrixPose(const std::vector<double>& v)
{
    if (v.size() == 16 && std::abs(v[12]) + std::abs(v[13]) + std::abs(v[14]) + std::abs(v[15] - 1) > 1e-6)
        fail("the matrix's last row is not 0 0 0 1");
    std::array<double, 12> rows{};
    std::copy_n(v.begin(), rows.size(), rows.begin());
    return Pose::fromRows(rows);
}

Trajectory sortedByTime(const Trajectory& trajectory)
{
    std::vector<size_t> order(trajectory.timesS.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return trajectory.timesS[a] < trajectory.timesS[b]; });
    Trajectory sorted;
    for (const size_t i : order) {
        sorted.poses.push_back(trajectory.poses[i]);
        sorted.timesS.push_back(trajectory.timesS[i]);
    }
    return sorted;
}

} // namespace

std::vector<FileFormat> poseFormats()
{
    return {{".txt", "KITTI or TUM poses"}, {".csv", "Poses as a table"}, {".tum", "TUM poses"}};
}

Trajectory readPoses(const Path& path)
{
    Trajectory trajectory;
    size_t columns = 0;
    std::optional<TitledColumns> titled;
    forEachRow(path, [&](std::string_view line, const Words& row) {
        const bool titles = std::none_of(row.begin(), row.end(),
                                         [](auto word) { return parseNumber<double>(word).has_value(); });
        if (titles && trajectory.poses.empty()) {
            const auto found = titledColumns(row);
            titled = found ? found : titled;
            return;
        }
        if (isComment(row))
            return;
        if (line.find(',') != std::string_view::npos && line.find('.') == std::string_view::npos) {
            const size_t spaced = words(line, " \t\r;").size();
            if (spaced != row.size() && (spaced == 8 || spaced == 12 || spaced == 16))
                fail("it has decimal commas; numbers need a decimal point");
        }
        const std::vector<double> v = numbersOf(titled ? inTumOrder(row, *titled) : row);
        if (v.size() != 8 && v.size() != 12 && v.size() != 16)
            fail("it has {} numbers; a pose has 12 or 16 (KITTI) or 8 (TUM)", v.size());
        if (std::exchange(columns, v.size()) != v.size() && !trajectory.poses.empty())
            fail("it has {} numbers, unlike the lines before it", v.size());
        if (v.size() == 8)
            trajectory.timesS.push_back(v[0]);
        trajectory.poses.push_back(
            v.size() == 8 ? Pose::fromQuaternion({v[1], v[2], v[3]}, v[7], v[4], v[5], v[6]) : matrixPose(v));
    });
    if (trajectory.poses.empty())
        throw FileError(path, "it holds no poses");
    return trajectory.timesS.empty() ? trajectory : sortedByTime(trajectory);
}

Pose readLidarToCamera(const Path& path)
{
    std::optional<Pose> pose;
    forEachRow(path, [&](std::string_view, const Words& row) {
        if (lowered(row[0]) != "tr")
            return;
        if (row.size() != 13 && row.size() != 17)
            fail("Tr has {} numbers, not 12", row.size() - 1);
        pose = matrixPose(numbersOf(row, 1));
    });
    if (!pose) {
        throw FileError(path,
                        "it has no Tr line (LiDAR to camera), which camera poses need; use the calib.txt of "
                        "KITTI's calibration download, or PoseFrame::Lidar if the poses are the LiDAR's own");
    }
    return *pose;
}

std::vector<double> readTimes(const Path& path)
{
    std::vector<double> times;
    forEachRow(path, [&](std::string_view, const Words& row) {
        if (isComment(row))
            return;
        if (row.size() != 1)
            fail("it has {} values, not one time", row.size());
        times.push_back(numbersOf(row)[0]);
    });
    return times;
}

std::string kittiPoseLine(const Pose& pose)
{
    std::string line;
    for (const double value : pose.rows())
        line += fmt::format("{} ", value);
    line.back() = '\n';
    return line;
}

} // namespace rangeloom
