#include "io/survey/Ptx.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/Median.h"
#include "io/clouds/TextCells.h"
#include "io/clouds/TextCloud.h"
#include "io/clouds/TextIndex.h"

#include <glm/matrix.hpp>

#include <map>
#include <mutex>

namespace rangeloom {
namespace {

constexpr std::int64_t ptxHeaderRows = 10;
constexpr size_t mostPtxValues = 10; // x, y, z, intensity, a colour and a normal

struct PtxValues {
    std::array<double, mostPtxValues> numbers{};
    size_t count = 0;

    glm::dvec3 point() const { return {numbers[0], numbers[1], numbers[2]}; }
};

PtxValues ptxValuesOf(std::string_view line)
{
    thread_local std::vector<std::string_view> cells;
    TextDialect().split(line, cells);
    if (cells.size() > mostPtxValues)
        fail("it has {} values, and a PTX has at most {}", cells.size(), mostPtxValues);
    PtxValues values;
    for (const std::string_view cell : cells) {
        std::optional<double> number = parseNumber<double>(cell);
        if (!number && !(number = TextDialect{' ', true}.number(cell)))
            fail("{} is not a number", excerpt(cell));
        values.numbers[values.count++] = *number;
    }
    return values;
}

using PtxSample = std::map<std::int64_t, PtxValues>; // by their rows of text

// How much one step down a column differs from the next, as a share of the two. From the scanner's place they
// are equal. It is 0 where the sample has no three in a row.
double unevennessFrom(const glm::dvec3& place, const PtxSample& sample)
{
    const auto toward = [&](std::int64_t row) { return glm::normalize(sample.at(row).point() - place); };
    std::vector<double> shares;
    for (const auto& [row, values] : sample) {
        if (!sample.contains(row - 1) || !sample.contains(row + 1))
            continue;
        const double before = glm::distance(toward(row - 1), toward(row)),
                     after = glm::distance(toward(row), toward(row + 1));
        if (before + after > 0)
            shares.push_back(std::abs(before - after) / (before + after));
    }
    return median(shares);
}

// Rather than from the origin. From far away all steps look even, so there the nearer place is taken.
bool isScannedFrom(const glm::dvec3& place, const PtxSample& sample)
{
    constexpr double farFactor = 4;
    double logOfRatio = 0;
    for (const auto& [row, values] : sample)
        logOfRatio += std::log(glm::length(values.point()) / glm::distance(values.point(), place)) /
                      double(sample.size());
    return std::abs(logOfRatio) > std::log(farFactor)
               ? logOfRatio > 0
               : unevennessFrom(place, sample) < unevennessFrom(glm::dvec3(0.0), sample);
}

struct PtxScan {
    std::int64_t firstRow = 0, columns = 0, rows = 0; // the first is of the text, after the header
    size_t valuesPerPoint = 3;
    glm::dmat3 matrix{1.0}; // with `shift`, it takes the points to the file's frame
    glm::dvec3 shift{0.0};
    Pose pose = {}; // of the scanner

    std::int64_t points() const { return columns * rows; }
};

class PtxFile {
public:
    PtxFile(const Path& path, const Progress& progress)
        : m_file(path), m_index(m_file, startOf(m_file), holdsCells, progress)
    {
        for (std::int64_t row = 0; row < m_index.rows();
             row = scans.back().firstRow + scans.back().points()) {
            progress.check();
            if (std::ssize(scans) == limits::stations)
                fail("it is past the limit of {} scans", countText(limits::stations));
            scans.push_back(readHeader(row));
        }
        if (scans.empty())
            fail("it is empty");
    }

    Table read(const PtxScan& scan, const Progress& progress) const
    {
        constexpr std::array names{"x", "y", "z", "intensity", "red", "green", "blue", "nx", "ny", "nz"};
        RecordLayout layout{{}, scan.points()};
        const bool lacksIntensity = scan.valuesPerPoint == 6;
        for (size_t i = 0; i < scan.valuesPerPoint; ++i)
            layout.fields.push_back({names[i + (lacksIntensity && i >= 3)], Scalar::of<double>()});
        for (const char* name : {gridRowField, gridColumnField})
            layout.fields.push_back({name, Scalar::of<std::uint32_t>()});
        const std::vector<Field> fields = layout.allocate();
        // Through the file's frame into the scanner's. That is the identity, but for a matrix that is no
        // rotation and for points that are stored in the file's frame.
        const glm::dmat3 back = glm::transpose(rotationOf(scan.pose)), toScanner = back * scan.matrix;
        const glm::dvec3 shift = back * (scan.shift - positionOf(scan.pose));
        const auto takePoint = [&](std::int64_t row, std::string_view line) {
            PtxValues values = ptxValuesOf(line);
            const bool hasReturn = values.point() != glm::dvec3(0.0);
            if (values.count < 3 || (hasReturn && values.count != scan.valuesPerPoint))
                fail("it has {}, where the scan's points have {}",
                     counted(std::int64_t(values.count), "value"), scan.valuesPerPoint);
            const glm::dvec3 point = hasReturn ? toScanner * values.point() + shift : glm::dvec3(NAN);
            const std::int64_t i = row - scan.firstRow;
            for (size_t f = 0; f < scan.valuesPerPoint; ++f)
                fields[f].data<double>()[i] = f < 3 ? point[int(f)] : values.numbers[f];
            fields[scan.valuesPerPoint].data<std::uint32_t>()[i] = std::uint32_t(i % scan.rows);
            fields[scan.valuesPerPoint + 1].data<std::uint32_t>()[i] = std::uint32_t(i / scan.rows);
        };
        m_index.forEachRow(scan.firstRow, scan.firstRow + scan.points(), takePoint, progress);
        Table table = tableOf(fields, scan.points());
        narrowTextFields(table);
        return table;
    }

    std::vector<PtxScan> scans;

private:
    static TextIndex::Start startOf(const InputFile& file)
    {
        const std::string start = file.text(0, 4096);
        refuseUtf16(start);
        return {std::ssize(start) - std::ssize(withoutByteOrderMark(start)), 1, lineEndOf(start)};
    }

    PtxScan readHeader(std::int64_t first) const
    {
        constexpr std::array<size_t, ptxHeaderRows> counts{1, 1, 3, 3, 3, 3, 4, 4, 4, 4};
        std::array<PtxValues, ptxHeaderRows> lines;
        m_index.forEachRow(first, first + ptxHeaderRows, [&](std::int64_t row, std::string_view line) {
            const size_t i = row - first;
            lines[i] = ptxValuesOf(line);
            const double size = lines[i].numbers[0];
            if (lines[i].count != counts[i])
                fail("it has {}, where a PTX header has {}", counted(std::int64_t(lines[i].count), "value"),
                     counts[i]);
            if (i < 2 && !(size >= 0 && size <= limits::points && size == std::floor(size)))
                fail("{} is no number of {}", size, i == 0 ? "columns" : "rows");
        });
        PtxScan scan{first + ptxHeaderRows, std::int64_t(lines[0].numbers[0]),
                     std::int64_t(lines[1].numbers[0])};
        if (scan.points() > std::min(limits::points, m_index.rows() - scan.firstRow))
            fail("it is cut short: scan {} promises {} by {} points, and {} lines follow its header",
                 scans.size(), scan.columns, scan.rows,
                 countText(std::max<std::int64_t>(0, m_index.rows() - scan.firstRow)));
        scan.matrix = {lines[6].point(), lines[7].point(), lines[8].point()};
        scan.shift = lines[9].point();
        scan.pose = nearestPose(scan.matrix, scan.shift);
        const PtxSample sample = sampleOfReturns(scan);
        for (const auto& [row, values] : sample)
            scan.valuesPerPoint = std::max(scan.valuesPerPoint, values.count);
        // Some writers move the points and leave the matrix as the identity.
        const glm::dvec3 stated = lines[2].point();
        if (scan.pose == Pose() && isScannedFrom(stated, sample))
            scan.pose = nearestPose({lines[3].point(), lines[4].point(), lines[5].point()}, stated);
        return scan;
    }

    // Of a few runs of lines, spread over the scan. A scan that is nearly all sky is read whole.
    PtxSample sampleOfReturns(const PtxScan& scan) const
    {
        constexpr std::int64_t runs = 8, runRows = 64;
        PtxSample sample;
        std::mutex mutex;
        const auto take = [&](std::int64_t row, std::string_view line) {
            const PtxValues values = ptxValuesOf(line);
            const std::lock_guard lock(mutex);
            if (values.point() != glm::dvec3(0.0))
                sample[row] = values;
            if (std::ssize(sample) > runs * runRows) // the first ones stay, whichever thread is quicker
                sample.erase(std::prev(sample.end()));
        };
        const std::int64_t end = scan.firstRow + scan.points();
        for (std::int64_t row = scan.firstRow; row < end; row += scan.points() / runs + runRows)
            m_index.forEachRow(row, std::min(end, row + runRows), take);
        if (sample.empty())
            m_index.forEachRow(scan.firstRow, end, take);
        return sample;
    }

    // Without a turn, if the axes are no rotation.
    static Pose nearestPose(const glm::dmat3& axes, const glm::dvec3& position)
    {
        Pose pose{.position = position};
        pose.validate();
        try {
            return Pose::fromRows(poseOf(axes, position).rows());
        } catch (const DataError&) {
            return pose;
        }
    }

    InputFile m_file;
    TextIndex m_index;
};

} // namespace

StoredScans openPtx(const Path& path, const Progress& progress)
{
    const auto file = std::make_shared<const PtxFile>(path, progress);
    StoredScans stored{.format = "PTX", .count = std::ssize(file->scans), .path = path, .files = {path}};
    for (const PtxScan& scan : file->scans)
        stored.poses.push_back(scan.pose);
    stored.read = [file](std::int64_t index, const Progress& own) {
        return file->read(file->scans[index], own);
    };
    return stored;
}

} // namespace rangeloom
