#include "io/poses/PoseFile.h"

#include "core/Interpolation.h"
#include "core/Text.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/poses/Kitti.h"
#include "io/poses/LioSam.h"
#include "io/poses/Times.h"

#include <map>

namespace rangeloom {
namespace {

// Words; or 0, 1, 2 and so on, as pandas titles the columns of an array.
bool isHeadLine(std::string_view line)
{
    constexpr size_t fewestCounted = 7;
    const Cells cells = looseCells(line);
    size_t numbers = 0, counted = 0;
    for (const std::string_view cell : cells) {
        numbers += parseNumber<double>(cell).has_value();
        counted += cell == std::to_string(counted);
    }
    return 2 * numbers < cells.size() || (counted == numbers && counted >= fewestCounted);
}

// Joins the lines of matrices that are written as such: four numbers to a line, and three or four lines.
void joinMatrixLines(PoseFile& file)
{
    const std::vector<std::string_view>& lines = file.rows;
    const Cells fourth = lines.size() >= 4 ? looseCells(lines[3]) : Cells();
    const auto isZero = [](std::string_view cell) { return parseNumber<double>(cell) == 0.0; };
    const size_t each = fourth.size() == 4 && std::all_of(fourth.begin(), fourth.begin() + 3, isZero) ? 4 : 3;
    if (lines.size() % each != 0)
        throw FileError(file.path,
                        fmt::format("it has {} of four numbers, which make no whole number of matrices",
                                    counted(std::ssize(lines), "line")));
    std::vector<std::string_view> rows;
    for (size_t i = 0; i < lines.size(); i += each)
        rows.emplace_back(lines[i].data(), lines[i + each - 1].data() + lines[i + each - 1].size());
    file.rows = rows;
}

void findColumns(PoseFile& file, const std::vector<std::string_view>& head)
{
    constexpr size_t rowsLookedAt = 100, mostUntitledCells = 17;
    std::optional<PoseColumns> titled;
    if (!head.empty())
        atRow(file.path, *file.text, file.rows[0], [&] { titled = columnsOfTitles(head, file.rows[0]); });
    if (titled) {
        file.columns = *titled;
        return;
    }
    const bool spansLines = looseCells(file.rows[0]).size() == 4;
    if (spansLines)
        joinMatrixLines(file);
    std::vector<Cells> sample;
    for (size_t i = 0; i < std::min(rowsLookedAt, file.rows.size()); ++i) {
        atRow(file.path, *file.text, file.rows[i], [&] {
            sample.push_back(cellsUnder({sample.empty() ? 0 : sample[0].size()}, file.rows[i]));
            if (i == 0 && sample[0].size() > mostUntitledCells)
                fail("it has {} columns; give it a row of titles that name its time, x, y, z, qx, qy, qz and "
                     "qw",
                     sample[0].size());
            std::for_each(sample.back().begin(), sample.back().end(), numberIn);
        });
    }
    atRow(file.path, *file.text, file.rows[0], [&] { file.columns = columnsOfShape(sample); });
    if (spansLines && file.columns.lastMatrixRow && numberIn(sample.back()[15]) != 1)
        file.columns.time = 15; // BALM keeps it in the matrix's last corner
}

void checkLastMatrixRow(const PoseColumns& columns, const Cells& cells, size_t first)
{
    const auto off = [&](size_t i, double wanted) { return std::abs(numberIn(cells[first + i]) - wanted); };
    if (off(0, 0) + off(1, 0) + off(2, 0) + (columns.time == first + 3 ? 0 : off(3, 1)) > 1e-6)
        fail("the matrix's last row is not 0 0 0 1");
}

// Checks every row, and reads what tells whose pose it is.
void readKeys(PoseFile& file)
{
    constexpr double fullTurnRad = 6.3;
    PoseColumns& columns = file.columns;
    double greatestAngle = 0;
    std::optional<std::string_view> body;
    for (const std::string_view row : file.rows) {
        atRow(file.path, *file.text, row, [&] {
            const Cells cells = cellsUnder(columns, row);
            if (columns.lastMatrixRow)
                checkLastMatrixRow(columns, cells, *columns.lastMatrixRow);
            columns.layouts[0].poseIn(cells);
            for (const PoseLayout::Column& part : columns.layouts[0].rotation)
                greatestAngle = std::max(greatestAngle, std::abs(numberIn(cells[part.cell])));
            if (columns.body && cells[*columns.body] != body.value_or(cells[*columns.body]))
                fail("it is a pose of {}, and those before it of {}; keep the rows of one",
                     excerpt(cells[*columns.body]), excerpt(body.value_or("")));
            if (columns.body)
                body = cells[*columns.body];
            if (columns.time)
                file.timesS.push_back(
                    timeIn(cells[*columns.time]) +
                    (columns.nanoseconds ? numberIn(cells[*columns.nanoseconds]) / 1e9 : 0));
            if (columns.index) {
                const std::string_view cell = cells[*columns.index];
                const auto named = numberInName(Path(cell).stem().string());
                file.numbers.push_back(named && !parseNumber<double>(cell) ? named->value : numberIn(cell));
            }
        });
    }
    if (columns.layouts.size() > 1 && columns.layouts[0].kind == PoseLayout::Rotation::Angles &&
        greatestAngle > fullTurnRad)
        std::swap(columns.layouts[0], columns.layouts[1]); // degrees are the likelier
}

void settleKeys(PoseFile& file)
{
    for (std::vector<double>* keys : {&file.timesS, &file.numbers}) { // a column that was never filled in
        if (keys->size() > 1 &&
            std::adjacent_find(keys->begin(), keys->end(), std::not_equal_to()) == keys->end())
            keys->clear();
    }
    if (file.timesS.empty())
        return;
    const std::vector<std::int64_t> order = sortedOrder(file.timesS);
    const auto reorder = [&](auto& values) {
        const auto before = values;
        for (size_t i = 0; i < values.size(); ++i)
            values[i] = before[order[i]];
    };
    reorder(file.rows);
    reorder(file.timesS);
    reorder(file.numbers);
    const auto isIndex = [](double key) {
        return key == std::floor(key) && key >= 0 && key < largestScanNumber;
    };
    file.columns.timeMayBeIndex &= std::all_of(file.timesS.begin(), file.timesS.end(), isIndex);
    if (file.columns.timeMayBeIndex)
        file.numbers = file.timesS;
    file.timeUnitsPerSecond = file.columns.nanoseconds
                                  ? 1
                                  : file.columns.timeUnitsPerSecond.value_or(unitsPerSecondOf(file.timesS));
    for (double& time : file.timesS)
        time /= file.timeUnitsPerSecond;
}

} // namespace

std::vector<FileFormat> poseFormats()
{
    return {{".txt", "Poses as text"},
            {".csv", "Poses as a table"},
            {".tum", "TUM poses"},
            {".pcd", "LIO-SAM's poses"}};
}

PoseFile parsePoses(const Path& path, std::string text)
{
    PoseFile file{
        .path = path, .inputs = {path}, .text = std::make_shared<const std::string>(std::move(text))};
    constexpr size_t mostHeadLines = 100; // that are searched for titles
    std::vector<std::string_view> head;
    forEachRow(path, *file.text, [&](std::string_view line) {
        if (file.rows.empty() && (isComment(line) || isHeadLine(line)))
            head.push_back(line);
        else if (!isComment(line))
            file.rows.push_back(line);
    });
    if (file.rows.empty())
        throw FileError(path, "it holds no poses");
    head.erase(head.begin(), head.end() - std::ptrdiff_t(std::min(mostHeadLines, head.size())));
    file.head = {file.text->data(), file.rows[0].data()};
    findColumns(file, head);
    readKeys(file);
    settleKeys(file);
    return file;
}

PoseFile readPoses(const Path& path)
{
    if (isFolder(path))
        return readOxts(path);
    return extensionOf(path) == ".pcd" ? readLioSamPoses(path) : parsePoses(path, readRowText(path));
}

Pose PoseFile::pose(std::int64_t row, size_t layout) const
{
    return columns.layouts[layout].poseIn(cellsUnder(columns, rows[row]));
}

std::string PoseFile::rewritten(std::int64_t row, size_t layout, const Pose& pose,
                                std::optional<double> timeS) const
{
    const Cells cells = cellsUnder(columns, rows[row]);
    std::map<size_t, std::string, std::greater<>>
        changes; // from the end, so that the places before stay valid
    for (const auto& [cell, value] : columns.layouts[layout].cellsOf(pose, cells))
        changes[cell] = fmt::format("{}", value + 0.0);
    if (timeS && columns.time && columns.nanoseconds) {
        changes[*columns.time] = fmt::format("{:.0f}", std::floor(*timeS));
        changes[*columns.nanoseconds] = fmt::format("{:.0f}", 1e9 * (*timeS - std::floor(*timeS)));
    } else if (timeS && columns.time) {
        changes[*columns.time] =
            fmt::format("{:.{}f}", *timeS * timeUnitsPerSecond, timeUnitsPerSecond > 1 ? 0 : 6);
    }
    std::string line(rows[row]);
    for (const auto& [cell, value] : changes)
        line.replace(cells[cell].data() - rows[row].data(), cells[cell].size(), value);
    return line;
}

} // namespace rangeloom
