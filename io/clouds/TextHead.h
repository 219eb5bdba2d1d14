// How a text cloud is laid out, from its first lines.
#pragma once

#include "io/clouds/ColumnNames.h"
#include "io/clouds/TextCells.h"
#include "io/clouds/TextIndex.h"

namespace rangeloom {

struct TextHead {
    struct Column {
        std::string title = {}; // empty without titles
        bool holdsNumbers = true;
    };

    TextIndex::Start start = {}; // of the first row
    TextDialect dialect = {};
    std::vector<Column> columns = {};
    AxisColumns axes = {};
    bool hasTitles = false;
    std::optional<std::int64_t> count = {}; // of the points, where a line before them gives it, as in a .pts
};

// Throws DataError if the file does not start as a cloud.
TextHead readTextHead(const InputFile& file);

// The number on a line that has nothing else, as each block of a .pts starts.
std::optional<std::int64_t> countOnLine(std::string_view line);

} // namespace rangeloom
