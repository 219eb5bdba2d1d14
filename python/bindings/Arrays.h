// Arrays in through DLPack, from any framework; and out to NumPy.
#pragma once

#include "core/Field.h"
#include "gpu/training/StridedValues.h"
#include "rangeloom/Pose.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>
#include <span>

namespace rangeloom::python {

namespace nb = nanobind;

// What a message calls an argument: "points", or "scans[3]".
struct Argument {
    std::string_view name;
    std::int64_t place = -1;

    std::string text() const;
};

// A caller's array, which stays alive for as long as this does. Destroying it needs the GIL.
struct Array {
    static constexpr int mostAxes = 5;

    // Throws TypeError for anything but an array of real numbers, on the host or a CUDA GPU.
    Array(nb::handle object, const Argument& argument);

    std::string shapeText() const;  // "(3, 5)"
    std::string deviceText() const; // "cpu" or "cuda:0"

    // These throw an error that says what was expected.
    PointsView points(const Argument& argument) const;
    StridedValues valuesOfPoints(std::int64_t points, const Argument& argument) const;
    void requireDevice(std::optional<int> wanted, const Argument& argument) const;

    std::byte* data = nullptr;
    int axes = 0;
    std::array<std::int64_t, mostAxes> shape{}, strideBytes{};
    Scalar type;
    std::optional<int> gpu;

private:
    nb::object m_object;
    nb::ndarray<nb::ro> m_exported;
};

// Shares the field's storage. One of several values a row gets one more axis.
enum class Access { ReadOnly, Writable };
nb::object toNumpy(const Field& field, std::vector<size_t> shape, Access access = Access::Writable);

template <class T>
nb::object toNumpy(std::vector<T> values, const std::vector<size_t>& shape)
{
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    return toNumpy({"", Scalar::of<T>(), 1, std::ssize(*owner), {owner, owner->data()}}, shape);
}

// Poses come as P x 3 x 4, and go as P x 4 x 4 or 4 x 4.
using PoseArray = nb::ndarray<const double, nb::shape<-1, 3, 4>, nb::c_contig, nb::device::cpu>;
std::vector<Pose> posesOf(const PoseArray& rows);
nb::object toNumpy(std::span<const Pose> poses);
nb::object toNumpy(const std::optional<Pose>& pose);

} // namespace rangeloom::python
