// Lets scans from several LAS files, and from others, go into one.
#pragma once

#include "core/LasFrame.h"

#include <optional>

namespace rangeloom {

class LasFrameUnion {
public:
    // Null stands for a scan that is not from a LAS file. Throws DataError if its coordinate system or its
    // units are not those of the scans before it.
    void add(const LasFramePtr& scan);

    // Their coordinate system, with the finest of their scales. Null if none is from a LAS file.
    const LasFramePtr& frame() const { return m_frame; }

    bool mixesGpsTimes() const { return m_mixesGpsTimes; }

private:
    LasFramePtr m_frame;
    std::optional<LasFrame> m_first; // whose units all must have
    bool m_mixesGpsTimes = false;
};

} // namespace rangeloom
