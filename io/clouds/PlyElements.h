// Walks through the elements of a PLY file row by row, as their lists, which differ in length, require.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

enum class PlyEncoding { Text, LittleEndian, BigEndian };

struct PlyProperty {
    Field field;
    std::optional<Scalar> lengthType; // for a list
};

struct PlyElement {
    std::string name;
    std::int64_t rows;
    std::vector<PlyProperty> properties = {};

    std::vector<Field> fieldsWithoutLists() const;
};

// Moves `place` past an element that stands before the vertices.
void skipPlyElement(const InputFile& file, PlyEncoding encoding, const PlyElement& element,
                    RecordLayout& place);

// `layout` has the element's place, and those of its properties that are no lists. The lists are left out,
// with a note.
Table readPlyRowsWithLists(const InputFile& file, PlyEncoding encoding, const PlyElement& element,
                           const RecordLayout& layout, const Progress& progress);

} // namespace rangeloom
