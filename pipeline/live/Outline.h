// A lasso or a rectangle, drawn on one of the window's pictures.
#pragma once

#include "core/SharedArray.h"

#include <glm/vec2.hpp>

#include <optional>
#include <vector>

namespace rangeloom {

struct Outline {
    std::optional<int> band;         // unset for the 3D view
    std::vector<glm::dvec2> corners; // across and down, where the picture is the unit square

    // 1 for each pixel whose centre it encloses.
    SharedArray<std::uint8_t> mask(int width, int height) const;
};

} // namespace rangeloom
