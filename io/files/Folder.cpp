#include "io/files/Folder.h"

#include "core/Limits.h"

#include <cstring>

namespace rangeloom {
namespace {

// The name with its whole numbers padded to one length, so that "2" sorts before "10" and "1.25" before
// "1.5".
std::string sortKey(const std::string& name)
{
    constexpr const char* digits = "0123456789";
    constexpr size_t length = 24;
    std::string key;
    for (size_t at = 0; at < name.size();) {
        const size_t run = std::min(name.find_first_not_of(digits, at), name.size()) - at;
        const bool fraction = at >= 2 && name[at - 1] == '.' && std::strchr(digits, name[at - 2]);
        if (run > 0 && run < length && !fraction)
            key.append(length - run, '0');
        key.append(name, at, std::max<size_t>(run, 1));
        at += std::max<size_t>(run, 1);
    }
    return key;
}

} // namespace

std::vector<Path> filesInOrder(const Path& folder, const std::function<bool(const Path&)>& test)
{
    std::vector<std::pair<std::string, Path>> found;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (test(entry.path()) && !name.starts_with('.'))
            found.emplace_back(sortKey(name), entry.path());
        if (found.size() > limits::scans)
            throw FileError(folder,
                            fmt::format("it is past the limit of {} scans", countText(limits::scans)));
    }
    if (error)
        throw FileError(folder, error.message());
    std::sort(found.begin(), found.end());
    std::vector<Path> paths;
    paths.reserve(found.size());
    for (auto& each : found)
        paths.push_back(std::move(each.second));
    return paths;
}

} // namespace rangeloom
