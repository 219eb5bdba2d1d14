// All that the window's tools have done to a document, and so all that can be undone. It is a value, and
// cheap to copy.
#pragma once

#include "core/PointBits.h"
#include "pipeline/live/PoseEdits.h"
#include "rangeloom/Cleaning.h"

#include <map>

namespace rangeloom {

// Points of a document, by its parts (Document::partOf).
class PointSet {
public:
    PointBits of(std::int64_t part) const { return m_parts.contains(part) ? m_parts.at(part) : PointBits(); }
    const std::map<std::int64_t, PointBits>& parts() const { return m_parts; } // none is empty

    void set(std::int64_t part, const PointBits& points)
    {
        m_parts.erase(part);
        if (!points.empty())
            m_parts[part] = points;
    }

    bool operator==(const PointSet&) const = default;

private:
    std::map<std::int64_t, PointBits> m_parts;
};

// Points of a map on which the user overrules a cleaning. None is in both.
struct Corrections {
    PointBits asStatic, asMoving;

    void mark(const PointBits& points, PointLabel label)
    {
        asStatic = label == PointLabel::Static ? asStatic | points : asStatic.without(points);
        asMoving = label == PointLabel::Moving ? asMoving | points : asMoving.without(points);
    }

    bool operator==(const Corrections&) const = default;
};

// Between two points, in the file's coordinates or the world's.
struct Measurement {
    glm::dvec3 from, to;

    double distanceM() const { return glm::distance(from, to); }
    double horizontalM() const { return std::hypot(to.x - from.x, to.y - from.y); }
    double verticalM() const { return std::abs(to.z - from.z); }

    bool operator==(const Measurement&) const = default;
};

// A row of titles, and one for each, in metres.
std::string measurementTable(const std::vector<Measurement>& measurements, char separator);

struct Edits {
    PoseEdits poses = {};
    PointSet selected = {}, hidden = {};
    Corrections corrections = {};
    std::optional<ClipBox> clip = {};
    bool clipsImage = false; // and not only the 3D view
    std::set<int> hiddenClasses = {};
    std::vector<Measurement> measurements = {};

    bool hidesPoints() const { return hidden != PointSet() || !hiddenClasses.empty(); }

    bool operator==(const Edits&) const = default;
};

} // namespace rangeloom
