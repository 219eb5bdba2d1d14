// Steps from a pixel of a range image to the points beside it. C++17, for nvcc.
#pragma once

#include "gpu/projection/Normals.h"

namespace rangeloom {

class ImageWalk {
public:
    enum Direction { Up, Down, Left, Right };
    static constexpr int directions = 4;

    static RL_HOST_DEVICE bool crossesRows(int direction) { return direction <= Down; }
    static RL_HOST_DEVICE int opposite(int direction) { return direction ^ 1; }

    RL_HOST_DEVICE ImageWalk(const DepthImage& image, int pixel, int direction)
        : m_row(pixel / image.projection.width), m_column(pixel % image.projection.width),
          m_step(direction % 2 * 2 - 1), m_crossesRows(crossesRows(direction))
    {
    }

    // The next point, or -1. It steps over a single hole, but not over a beam that met nothing.
    RL_HOST_DEVICE int next(const DepthImage& image)
    {
        const int point = advance(image);
        return point < 0 && (!m_crossesRows || image.projection.kind == ProjectionKind::Even) ? advance(image)
                                                                                              : point;
    }

private:
    RL_HOST_DEVICE int advance(const DepthImage& image)
    {
        m_row += m_crossesRows ? m_step : 0;
        m_column += m_crossesRows ? 0 : m_step;
        int point = pointAt(image, m_column);
        point = point < 0 && m_crossesRows ? pointAt(image, m_column + 1) : point;
        return point < 0 && m_crossesRows ? pointAt(image, m_column - 1) : point;
    }

    RL_HOST_DEVICE int pointAt(const DepthImage& image, int column) const
    {
        const int width = image.projection.width;
        if (image.projection.columns.isFullTurn())
            column += column < 0 ? width : column >= width ? -width : 0;
        const bool exists = m_row >= 0 && m_row < image.projection.height && column >= 0 && column < width;
        return exists ? indexOf(image.keys[m_row * width + column]) : -1;
    }

    int m_row, m_column, m_step;
    bool m_crossesRows;
};

} // namespace rangeloom
