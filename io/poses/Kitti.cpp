#include "io/poses/Kitti.h"

#include "io/files/Folder.h"
#include "io/poses/Times.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

// The first `count` numbers after a key, such as "Tr:"; empty if no line has it.
std::vector<double> numbersAfter(const Path& path, std::string_view key, size_t count, size_t orCount = 0)
{
    std::vector<double> numbers;
    forEachRow(path, readRowText(path), [&](std::string_view line) {
        const Cells cells = looseCells(line);
        if (lowered(cells[0]) != lowered(key))
            return;
        if (cells.size() != 1 + count && cells.size() != 1 + std::max(count, orCount))
            fail("{} has {} numbers, not {}", key, cells.size() - 1, count);
        numbers.resize(count);
        std::transform(cells.begin() + 1, cells.begin() + 1 + std::ptrdiff_t(count), numbers.begin(),
                       numberIn);
    });
    return numbers;
}

// Latitude and longitude in degrees, altitude in metres, and roll, pitch and yaw in radians.
std::array<double, 6> readOxtsRecord(const Path& path)
{
    std::array<double, 6> record{};
    int rows = 0;
    forEachRow(path, readRowText(path), [&](std::string_view line) {
        const Cells cells = looseCells(line);
        if (++rows > 1 || cells.size() < record.size())
            fail("an OXTS record is one line that starts with lat, lon, alt, roll, pitch and yaw");
        std::transform(cells.begin(), cells.begin() + record.size(), record.begin(), numberIn);
        if (std::abs(record[0]) >= 90)
            fail("{} is no latitude", record[0]);
    });
    if (rows == 0)
        throw FileError(path, "it is empty");
    return record;
}

// Mercator's projection, true to scale at one latitude, as KITTI's own tools take it.
glm::dvec3 placeOf(const std::array<double, 6>& record, double trueLatitudeDeg)
{
    constexpr double earthRadiusM = 6378137;
    const double metresPerRadian = earthRadiusM * std::cos(glm::radians(trueLatitudeDeg));
    return {metresPerRadian * glm::radians(record[1]),
            metresPerRadian * std::asinh(std::tan(glm::radians(record[0]))), record[2]};
}

} // namespace

Pose usualLidarToCamera()
{
    return Pose::fromRows({0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0});
}

std::optional<Pose> readLidarToCamera(const Path& path)
{
    const std::vector<double> numbers = numbersAfter(path, "Tr", 12, 16);
    std::array<double, 12> rows{};
    std::copy(numbers.begin(), numbers.end(), rows.begin());
    return numbers.empty() ? std::nullopt
                           : std::optional(withFile(path, [&] { return Pose::fromRows(rows); }));
}

Pose readImuToLidar(const Path& path)
{
    const std::vector<double> r = numbersAfter(path, "R", 9), t = numbersAfter(path, "T", 3);
    if (r.empty() || t.empty())
        throw FileError(path, "it needs a line R and a line T");
    return withFile(path, [&] {
        return Pose::fromRows({r[0], r[1], r[2], t[0], r[3], r[4], r[5], t[1], r[6], r[7], r[8], t[2]});
    });
}

PoseFile readOxts(const Path& folder)
{
    const Path data = isFolder(entryNamed(folder, "data")) ? entryNamed(folder, "data") : folder;
    const std::vector<Path> records = entriesOf(data, [](const std::string& name) {
        return name.ends_with(".txt") && parseNumber<std::uint32_t>(Path(name).stem().string());
    });
    if (records.empty())
        throw FileError(folder,
                        "it is a folder, and not KITTI's oxts/, whose data/ has a .txt for each pose");
    const Path timesFile = entryNamed(data / "..", "timestamps.txt");
    const std::vector<double> times = isThere(timesFile) ? readTimes(timesFile).times : std::vector<double>();

    std::string table = times.empty() ? "index" : "index time_s";
    table += " x y z roll_rad pitch_rad yaw_rad\n";
    const std::array<double, 6> first = readOxtsRecord(records[0]);
    for (size_t i = 0; i < records.size(); ++i) {
        const std::array<double, 6> record = readOxtsRecord(records[i]);
        const size_t number = parseNumber<std::uint32_t>(records[i].stem().string()).value_or(0);
        const size_t line = times.size() == records.size() ? i : number;
        if (!times.empty() && line >= times.size())
            throw FileError(timesFile, "it has no time for " + records[i].filename().string());
        const glm::dvec3 at = placeOf(record, first[0]) - placeOf(first, first[0]);
        table += fmt::format("{} {} {} {} {} {} {} {}\n", number,
                             times.empty() ? "" : fmt::format("{}", times[line]), at.x, at.y, at.z, record[3],
                             record[4], record[5]);
    }
    PoseFile file = parsePoses(folder, table);
    file.kind = PoseFile::Kind::Oxts;
    file.inputs = records;
    file.inputs.push_back(timesFile);
    return file;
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
