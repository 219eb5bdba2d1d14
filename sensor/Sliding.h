// Gives points that would share a pixel one each, by moving them along their row. They keep their order, and
// move as little as they can. Returns of one firing stay together, in the layers of one pixel.
#pragma once

#include "core/SharedArray.h"

#include <vector>

namespace rangeloom {

struct PointInRow {
    float column; // before it is rounded down
    std::int32_t index;
};

struct SlideRoom {
    int width, layers, slideColumns;
};

enum class LayerUse {
    ReturnsOnly, // a pixel holds one firing
    Any,         // or else any points, as many as it has layers
};

class RowSlider {
public:
    // The columns are those of an image of that width, whose columns have that angle.
    RowSlider(std::vector<std::vector<PointInRow>> rows, int width, double columnDeg);

    // Of the points that share their direction with the one before; 0 if chance would explain them.
    double secondReturnShare() const;

    // Whether every point finds a pixel, in an image of the same view.
    bool fits(const SlideRoom& room, LayerUse use) const;

    // The column of each of the cloud's points, padded to whole blocks, for the width that the slider was
    // made with. A row that has no room for all its points is left as it is.
    SharedArray<std::uint16_t> columns(std::int64_t points, int layers, int slideColumns) const;

private:
    // Where each firing of a row starts; or each point, if pixels may be shared freely.
    std::vector<std::int32_t> groupsOf(const std::vector<PointInRow>& row, int layers, LayerUse use) const;

    std::vector<std::vector<PointInRow>> m_rows;
    int m_width;
    float m_sameFiringColumns;
};

} // namespace rangeloom
