// Looks into folders without regard to letter case.
#pragma once

#include "core/Error.h"
#include "core/Text.h"

#include <algorithm>

namespace rangeloom {

// The entries of a folder whose lower-case name passes a test, in order.
template <class Test>
std::vector<Path> entriesOf(const Path& folder, const Test& test)
{
    std::vector<Path> found;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        if (test(lowered(entry.path().filename().string())))
            found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
}

// The entry of that lower-case name, in whatever case it has. It need not exist.
inline Path entryNamed(const Path& folder, const char* name)
{
    const auto found = entriesOf(folder, [&](const std::string& each) { return each == name; });
    return found.empty() ? folder / name : found[0];
}

} // namespace rangeloom
