// Tells how a bare .bin is laid out, since nothing in the file says.
#pragma once

#include "core/Field.h"
#include "io/files/InputFile.h"

#include <optional>

namespace rangeloom {

struct BinLayout {
    int values;  // of each point
    Scalar type; // float32 or float64

    std::string text() const; // "4 floats a point"
};

// From the contents and the name. The precision is always told from the contents, and the number of values
// unless it is given. Throws DataError, with what to do, where they leave doubt.
BinLayout binLayoutOf(const InputFile& file, std::optional<int> given);

} // namespace rangeloom
