#include "io/poses/PoseLayout.h"

#include "core/Text.h"

#include <algorithm>
#include <numeric>

namespace rangeloom {
namespace {

using Rows = std::vector<Cells>;

bool holdsQuaternions(const Rows& rows, size_t first)
{
    constexpr double rounding = 0.04; // of the squared length, where two decimals are printed
    return std::all_of(rows.begin(), rows.end(), [&](const Cells& row) {
        double squared = 0;
        for (size_t i = first; i < first + 4; ++i)
            squared += std::pow(numberIn(row[i]), 2);
        return std::abs(squared - 1) < rounding;
    });
}

PoseLayout positionFrom(size_t first, size_t step = 1)
{
    return {{{{first}, {first + step}, {first + 2 * step}}}};
}

// Seven cells from `first` on: a position and a quaternion, or seldom the reverse.
void setPositionAndQuaternion(PoseColumns& columns, const Rows& rows, size_t first)
{
    const bool isReversed = !holdsQuaternions(rows, first + 3) && holdsQuaternions(rows, first);
    const size_t q = isReversed ? first : first + 3;
    columns.setQuaternion(positionFrom(isReversed ? first + 4 : first), {q, q + 1, q + 2, q + 3});
    columns.hasUsualLayout = first > 0 && !isReversed; // only TUM's rows have a standard order
}

void setMatrix(PoseColumns& columns, size_t first)
{
    PoseLayout layout = positionFrom(first + 3, 4);
    for (size_t i = 0; i < 9; ++i)
        layout.rotation.push_back({first + i / 3 * 4 + i % 3});
    columns.layouts = {layout};
    if (columns.count - first == 16)
        columns.lastMatrixRow = first + 12;
}

bool isPoseCount(size_t count)
{
    return (count >= 6 && count <= 9) || count == 12 || count == 13 || count == 16 || count == 17;
}

void refuseDecimalCommas(std::string_view row, size_t cells)
{
    if (row.find('.') != std::string_view::npos || row.find(',') == std::string_view::npos)
        return;
    const Cells spaced = words(row, " \t\r;");
    const auto endsInComma = [](std::string_view word) { return word.ends_with(','); };
    if (spaced.size() != cells && isPoseCount(spaced.size()) &&
        std::none_of(spaced.begin(), spaced.end(), endsInComma))
        fail("it has decimal commas; numbers need a decimal point");
}

} // namespace

Pose PoseLayout::poseIn(const Cells& cells) const
{
    const auto valueOf = [&](const Column& column) { return numberIn(cells[column.cell]) * column.scale; };
    const Vector3 at{valueOf(position[0]), valueOf(position[1]), valueOf(position[2])};
    std::array<double, 9> r{};
    std::transform(rotation.begin(), rotation.end(), r.begin(), valueOf);
    if (kind == Rotation::Quaternion)
        return Pose::fromQuaternion(at, r[3], r[0], r[1], r[2]);
    if (kind == Rotation::Matrix)
        return Pose::fromRows({r[0], r[1], r[2], at.x, r[3], r[4], r[5], at.y, r[6], r[7], r[8], at.z});
    const Pose pose = Pose::fromEuler(at, {r[0], r[1], r[2]});
    pose.validate();
    return pose;
}

std::vector<std::pair<size_t, double>> PoseLayout::cellsOf(const Pose& pose, const Cells& like) const
{
    std::vector<double> values;
    if (kind == Rotation::Quaternion) {
        const auto [w, x, y, z] = pose.quaternionWxyz();
        values = {x, y, z, w};
        double alike = 0;
        for (size_t i = 0; i < 4; ++i)
            alike += values[i] * numberIn(like[rotation[i].cell]);
        for (double& value : values)
            value = alike < 0 ? -value : value;
    } else if (kind == Rotation::Matrix) {
        for (size_t i = 0; i < 9; ++i)
            values.push_back(pose.rows()[i / 3 * 4 + i % 3]);
    } else {
        const Vector3 angles = pose.rollPitchYawDeg();
        values = {angles.x, angles.y, angles.z};
        for (size_t i = 0; i < 3; ++i) { // on the same turn, for a file whose yaw runs from 0 to 360
            const double before = numberIn(like[rotation[i].cell]) * rotation[i].scale;
            values[i] = before + wrappedDeg(values[i] - before);
        }
    }
    std::vector<std::pair<size_t, double>> cells;
    for (size_t i = 0; i < values.size(); ++i)
        cells.emplace_back(rotation[i].cell, values[i] / rotation[i].scale);
    for (int axis = 0; axis < 3; ++axis)
        cells.emplace_back(position[axis].cell, positionOf(pose)[axis] / position[axis].scale);
    return cells;
}

void PoseColumns::setQuaternion(const PoseLayout& placed, const std::array<size_t, 4>& cells)
{
    const auto [a, b, c, d] = cells;
    constexpr auto kind = PoseLayout::Rotation::Quaternion;
    layouts = {{placed.position, kind, {{a}, {b}, {c}, {d}}, "quaternions as x y z w"},
               {placed.position, kind, {{b}, {c}, {d}, {a}}, "quaternions as w x y z"}};
}

void PoseColumns::setAngles(const PoseLayout& placed, const std::array<size_t, 3>& cells)
{
    const auto in = [&](double scale, const char* words) {
        return PoseLayout{placed.position,
                          PoseLayout::Rotation::Angles,
                          {{cells[0], scale}, {cells[1], scale}, {cells[2], scale}},
                          words};
    };
    layouts = {in(180 / pi, "angles in radians"), in(1, "angles in degrees")};
}

PoseColumns columnsOfShape(const Rows& rows)
{
    constexpr double leastEpochS = 1e8, mostEpochS = 1e10;
    const size_t count = rows[0].size();
    if (!isPoseCount(count))
        fail("it has {} numbers; without titles, a pose is 12 or 16 (KITTI) or 7 (x y z and a quaternion) or "
             "6 "
             "(x y z roll pitch yaw), perhaps after a time or an index",
             count);
    PoseColumns columns{count};
    size_t keys = 0; // the cells before the pose
    if (count >= 12) {
        keys = count % 4;
        setMatrix(columns, keys);
    } else if (count >= 8 || (count == 7 && (holdsQuaternions(rows, 3) || holdsQuaternions(rows, 0)))) {
        keys = count - 7;
        setPositionAndQuaternion(columns, rows, keys);
    } else {
        keys = count - 6;
        columns.setAngles(positionFrom(keys), {keys + 3, keys + 4, keys + 5});
        columns.hasUsualLayout = false;
    }
    if (keys == 1) {
        columns.time = 0;
        columns.timeMayBeIndex = true;
    } else if (keys == 2 && numberIn(rows[0][0]) > leastEpochS) {
        columns.time = 0;
        (parseNumber<std::int64_t>(rows[0][0]) && numberIn(rows[0][0]) < mostEpochS ? columns.nanoseconds
                                                                                    : columns.index) = 1;
    } else if (keys == 2) {
        columns.index = 0;
        columns.time = 1;
    }
    return columns;
}

Cells cellsUnder(const PoseColumns& columns, std::string_view row)
{
    if (columns.isTitled) {
        Cells cells = strictCells(row);
        while (cells.size() > columns.count && cells.back().empty())
            cells.pop_back();
        if (cells.size() == columns.count)
            return cells;
    }
    Cells cells = looseCells(row);
    refuseDecimalCommas(row, cells.size());
    if (columns.count > 0 && cells.size() != columns.count) {
        if (columns.isTitled)
            fail("it has {} values under {} titles", cells.size(), columns.count);
        fail("it has {} numbers, unlike the lines before it", cells.size());
    }
    return cells;
}

} // namespace rangeloom
