// Throwing the errors of rangeloom/Error.h. Nothing below the front ends prints; each of those catches once.
#pragma once

#include "rangeloom/Error.h"

#include <fmt/core.h>

#include <utility>

namespace rangeloom {

template <class E = DataError, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args)
{
    throw E(fmt::format(format, std::forward<Args>(args)...));
}

// `kind` is "memory" or "GPU memory".
[[noreturn]] void failOutOfMemory(const char* kind, double neededBytes, double freeBytes);

// Runs `work`, and blames the file for any fault in the data that does not yet name one. Other errors, such
// as a lack of memory, are not the file's and pass unchanged.
template <class Work>
auto withFile(const Path& path, const Work& work)
{
    try {
        return work();
    } catch (const FileError&) {
        throw;
    } catch (const DataError& error) {
        throw FileError(path, error.what());
    }
}

// One printable line for anything that was thrown.
std::string messageOf(const std::exception& error);

} // namespace rangeloom
