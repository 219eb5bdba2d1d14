// Closes the small holes of a range image, for those who train networks on it.
#pragma once

#include "core/HostImage.h"

namespace rangeloom {

// Only in the first layer. An invented pixel keeps the index -1, and takes its fields and normal from a
// neighbour. The result has the field `fillMaskChannel`.
HostImage withHolesFilled(const HostImage& image);

} // namespace rangeloom
