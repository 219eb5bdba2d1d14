// The contents of a point file exactly as stored: what readers give and writers take.
#pragma once

#include "core/Field.h"
#include "core/Geometry.h"
#include "core/LasFrame.h"

#include <optional>

namespace rangeloom {

struct Table {
    std::int64_t rows = 0;
    std::vector<Field> fields;      // x, y and z among them
    std::optional<Pose> viewpoint;  // unset where the file gives none, or the identity
    std::int64_t gridWidth = 0;     // the points in each row of an organised cloud; else 0
    std::string format;             // "PCD, binary"
    std::string metadata;           // the JSON that a range export carries
    std::vector<std::string> notes; // what the user should be told
    LasFramePtr las;                // the coordinates are metres, whatever its units

    // x, y and z as float64, where a text file has digits that the float32 which it declares would lose.
    std::vector<Field> preciseCoordinates;

    // Puts those in the place of the declared ones.
    void usePreciseCoordinates();

    // Throws, listing the fields, unless there are x, y and z.
    std::array<const Field*, 3> coordinates() const;

    Table gathered(const SharedArray<std::int32_t>& indices) const;
};

// Calls `take(row, values)`, with a quick loop for the usual case of three fields of float64.
template <class Take>
void forEachTriple(const std::array<const Field*, 3>& triple, std::int64_t begin, std::int64_t end,
                   const Take& take)
{
    const auto [x, y, z] = triple;
    if (x->type == Scalar::of<double>() && y->type == x->type && z->type == x->type) {
        const double *xs = x->data<double>(), *ys = y->data<double>(), *zs = z->data<double>();
        for (std::int64_t i = begin; i < end; ++i)
            take(i, glm::dvec3(xs[i], ys[i], zs[i]));
    } else {
        for (std::int64_t i = begin; i < end; ++i)
            take(i, glm::dvec3(x->at(i), y->at(i), z->at(i)));
    }
}

// Puts three of the fields through a motion, as the x, y and z of a vector. Their copies stay as they were.
void transformTriple(std::vector<Field>& fields, const std::array<const Field*, 3>& triple,
                     const Pose& motion);

struct FiniteBounds {
    std::int64_t count = 0;
    glm::dvec3 min{0.0};
    glm::dvec3 max{0.0};
};

FiniteBounds finiteBounds(const Table& table);

} // namespace rangeloom
