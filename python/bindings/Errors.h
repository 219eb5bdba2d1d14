// The library's errors and notes, as Python's exceptions and in the words of the Python interface.
#pragma once

#include "core/Error.h"

#include <nanobind/nanobind.h>

#include <string>
#include <vector>

namespace rangeloom::python {

namespace nb = nanobind;

void translateErrors();

// A name from a file need not be UTF-8. These two keep its bytes, as Python does for a path.
nb::str toText(std::string_view bytes);
std::string bytesOf(nb::handle text);

nb::str toMessage(std::string_view message); // with keywords for the library's options
nb::list toMessages(const std::vector<std::string>& messages);

std::string typeNameOf(nb::handle object);

template <class... Args>
[[noreturn]] void failType(fmt::format_string<Args...> format, Args&&... args)
{
    PyErr_SetObject(PyExc_TypeError, toText(fmt::format(format, std::forward<Args>(args)...)).ptr());
    throw nb::python_error();
}

} // namespace rangeloom::python
