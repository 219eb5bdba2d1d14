// The parts of the module rangeloom._core. It only converts: the package beside it is the interface, and the
// library does the work.
#pragma once

#include "python/bindings/Keywords.h"
#include "python/bindings/LongCalls.h"

namespace rangeloom::python {

using namespace nb::literals;

void bindModels(nb::module_& module);
void bindClouds(nb::module_& module);
void bindImages(nb::module_& module);
void bindBatches(nb::module_& module);
void bindSequences(nb::module_& module);

inline nb::tuple toTuple(const Counts& counts)
{
    return nb::make_tuple(counts.kept, counts.hidden, counts.outside, counts.invalid);
}

} // namespace rangeloom::python
