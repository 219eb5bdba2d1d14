// The points of an E57 scan: packets that carry one stream of bits for each of their values.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

// One of a point's values, as the scan's prototype describes it.
struct E57Value {
    enum class Kind { Float, Integer, ScaledInteger, Text };

    std::string name; // without the prefix of an extension
    Kind kind = Kind::Float;
    int bits = 0;
    std::int64_t minimum = 0, maximum = 0;
    double scale = 1, offset = 0;

    Field shape() const; // padding for text, which is left out
};

struct E57Records {
    std::vector<E57Value> values;
    std::int64_t count = 0;
    std::int64_t sectionOffset = 0; // physical

    RecordLayout layout() const;
};

// A field for each value, under E57's names.
Table readE57Records(const InputFile& file, const E57Records& records, const Progress& progress);

} // namespace rangeloom
