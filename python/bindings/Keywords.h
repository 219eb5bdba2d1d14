// Takes a call's keywords into the library's options.
#pragma once

#include "core/Settings.h"
#include "python/bindings/Arrays.h"
#include "python/bindings/Errors.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace rangeloom::python {

// A keyword that is missing or None leaves the option as it is.
class Keywords {
public:
    explicit Keywords(nb::dict given) : m_given(std::move(given)) {}

    template <class T>
    Keywords& take(const char* name, T& option)
    {
        if (const nb::object value = find(name); !value.is_none())
            read(name, value, option);
        return *this;
    }

    template <class T>
    Keywords& take(const char* name, std::optional<T>& option)
    {
        if (const nb::object value = find(name); !value.is_none())
            read(name, value, option.emplace());
        return *this;
    }

    template <class Enum, size_t Count, class T>
    Keywords& take(const char* name, const Choice<Enum, Count>& choice, T& option)
    {
        std::optional<std::string> text;
        take(name, text);
        if (text)
            option = choice.parse(*text);
        return *this;
    }

    Keywords& take(ImageOptions& options);
    Keywords& take(ExportOptions& options);
    Keywords& take(ReadOptions& options);
    Keywords& take(ScanOptions& options);
    Keywords& take(VoteOptions& options);
    Keywords& take(CleanOptions& options);

    // Throws TypeError for a keyword that was not taken.
    void finish() const;

private:
    nb::object find(const char* name);

    template <class T>
    static void read(const char* name, nb::handle value, T& option)
    {
        if (!nb::try_cast(value, option))
            refuse(name,
                   std::is_same_v<T, bool>       ? "True or False"
                   : std::is_integral_v<T>       ? "a whole number"
                   : std::is_floating_point_v<T> ? "a number"
                   : std::is_same_v<T, Path>     ? "a path"
                                                 : "a list of numbers, as its documentation shows",
                   value);
    }
    static void read(const char* name, nb::handle value, std::string& option);
    static void read(const char* name, nb::handle value, Pose& option);
    static void read(const char* name, nb::handle value, Vector3& option);
    static void read(const char* name, nb::handle value, CarrierBox& option);
    static void read(const char* name, nb::handle value, ClipBox& option);
    static void read(const char* name, nb::handle value, ColourLimits& option);
    static void read(const char* name, nb::handle value, Shard& option);
    [[noreturn]] static void refuse(const char* name, const char* expected, nb::handle value);

    nb::dict m_given;
    std::vector<const char*> m_known;
    size_t m_found = 0;
};

// From keywords that are all of one kind.
template <class Options>
Options optionsOf(const nb::dict& keywords)
{
    Options options;
    Keywords(keywords).take(options).finish();
    return options;
}

} // namespace rangeloom::python
