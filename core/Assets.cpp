#include "core/Assets.h"

#include "core/Error.h"

namespace rangeloom {
namespace {

struct Asset {
    std::string_view path, text;
};

const Asset assets[] = {
#include "Assets.inc" // written by cmake/Assets.cmake
};

} // namespace

std::string_view asset(std::string_view path)
{
    for (const Asset& each : assets) {
        if (each.path == path)
            return each.text;
    }
    fail("there is no asset {}", path);
}

std::vector<std::string> assetNames(std::string_view folder)
{
    std::vector<std::string> names;
    for (const Asset& each : assets) {
        if (Path(each.path).parent_path() == folder)
            names.push_back(Path(each.path).stem());
    }
    return names;
}

} // namespace rangeloom
