// Which cells of a row hold what, in a table of poses.
#pragma once

#include "core/Geometry.h"
#include "io/poses/TextRows.h"

namespace rangeloom {

struct PoseLayout {
    enum class Rotation { Matrix, Quaternion, Angles };

    // A cell, and what its number is multiplied by to give metres or degrees.
    struct Column {
        size_t cell = 0;
        double scale = 1;
    };

    std::array<Column, 3> position = {};
    Rotation kind = Rotation::Matrix;
    std::vector<Column> rotation = {}; // nine, row by row; x, y, z and w; or roll, pitch and yaw
    std::string words = {}; // what sets it apart from the file's other layouts: "angles in degrees"

    // Throws unless the cells hold a pose.
    Pose poseIn(const Cells& cells) const;

    // The numbers that stand for a pose, by cell. Of a quaternion's two signs it takes the one that `like`
    // has.
    std::vector<std::pair<size_t, double>> cellsOf(const Pose& pose, const Cells& like) const;
};

// What is known of a table from its titles, or else from its shape.
struct PoseColumns {
    size_t count = 0;
    std::vector<PoseLayout> layouts = {}; // the usual one first; several where the table leaves it open
    bool hasUsualLayout = true;           // false where only the scans can choose among them
    bool isTitled = false, namesPositionUnit = false;

    std::optional<size_t> time = {}, nanoseconds = {}; // the second is added to the first
    std::optional<double> timeUnitsPerSecond = {};     // where a title gives it
    bool timeMayBeIndex = false;                       // it has no title that says which
    std::optional<size_t> index = {};                  // a scan's number or name
    std::optional<size_t> body = {};                   // the name of what the poses are of
    std::optional<size_t> lastMatrixRow = {};          // the first of four cells that must be 0 0 0 1

    void setQuaternion(const PoseLayout& placed, const std::array<size_t, 4>& cells); // in either order
    void setAngles(const PoseLayout& placed, const std::array<size_t, 3>& cells);     // in either unit
};

// Of a table without titles, from some of its rows. Throws for a number of cells that is no pose's.
PoseColumns columnsOfShape(const std::vector<Cells>& rows);

// From the lines before the first row, if one of them holds titles. Throws where those are not understood, or
// do not fit the row.
std::optional<PoseColumns> columnsOfTitles(const std::vector<std::string_view>& head,
                                           std::string_view firstRow);

// The cells of a row. Throws unless there is one for each column.
Cells cellsUnder(const PoseColumns& columns, std::string_view row);

} // namespace rangeloom
