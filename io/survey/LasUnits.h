// The units that a LAS file's coordinate system declares, in WKT or in GeoTIFF keys.
#pragma once

#include "core/LasFrame.h"

#include <optional>

namespace rangeloom {

struct DeclaredUnits {
    bool areDegrees = false;
    std::optional<LengthUnit> horizontal = {}, vertical = {};
    int epsgCode = 0; // of the horizontal system, if it has one
};

// A file may have both kinds of record. What the preferred kind leaves open, the other settles.
enum class PreferredRecords { Wkt, GeoTiff };
DeclaredUnits declaredUnits(const std::vector<LasRecord>& records, PreferredRecords preferred);

// 0 if its records name none.
int epsgCodeOf(const LasFrame& frame);

bool holdsWkt(const LasRecord& record);
bool holdsGeoTiffKeys(const LasRecord& record);

} // namespace rangeloom
