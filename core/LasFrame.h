// What a LAS file says of its coordinates. It travels with the points, through maps and images, so that a LAS
// file written from them has the same grid, units and coordinate system.
#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace rangeloom {

// One of the header's variable-length records.
struct LasRecord {
    std::string user;
    std::uint16_t id = 0;
    std::string description, data;

    bool operator==(const LasRecord& other) const
    {
        return user == other.user && id == other.id && data == other.data;
    }
};

struct LengthUnit {
    std::string name = "metre";
    double metres = 1;
};

struct LasFrame {
    glm::dvec3 scale{1e-4}, offset{0.0}; // a coordinate, in the file's units, is integer * scale + offset
    LengthUnit unit = {}, heightUnit = {};
    int minorVersion = 4;
    bool hasStandardGpsTime = false;              // and not the seconds of a week
    std::vector<LasRecord> coordinateSystem = {}; // as WKT or GeoTIFF keys

    glm::dvec3 metresPerUnit() const { return {unit.metres, unit.metres, heightUnit.metres}; }
};

using LasFramePtr = std::shared_ptr<const LasFrame>; // null for points that are not from a LAS file

} // namespace rangeloom
