// Looks into folders without regard to letter case. Nothing here throws: a path that cannot be looked at is
// reported, as a FileError, by whatever opens it.
#pragma once

#include "core/Error.h"
#include "core/Text.h"

#include <algorithm>
#include <functional>

namespace rangeloom {

inline bool isThere(const Path& path)
{
    std::error_code unreadable;
    return std::filesystem::exists(path, unreadable);
}

inline bool isFolder(const Path& path)
{
    std::error_code unreadable;
    return std::filesystem::is_directory(path, unreadable);
}

inline bool isFile(const Path& path)
{
    std::error_code unreadable;
    return std::filesystem::is_regular_file(path, unreadable);
}

// In no order.
inline std::filesystem::directory_iterator entriesOf(const Path& folder)
{
    std::error_code unreadable;
    return {folder, unreadable};
}

// The entries of a folder whose lower-case name passes a test, in order.
template <class Test>
std::vector<Path> entriesOf(const Path& folder, const Test& test)
{
    std::vector<Path> found;
    for (const auto& entry : entriesOf(folder)) {
        if (test(lowered(entry.path().filename().string())))
            found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
}

// Those that pass a test and are not hidden, with the numbers in their names ordered by value. Unlike the
// rest here, it throws FileError.
std::vector<Path> filesInOrder(const Path& folder, const std::function<bool(const Path&)>& test);

// The entry of that lower-case name, in whatever case it has. It need not exist.
inline Path entryNamed(const Path& folder, const char* name)
{
    const auto found = entriesOf(folder, [&](const std::string& each) { return each == name; });
    return found.empty() ? folder / name : found[0];
}

} // namespace rangeloom
