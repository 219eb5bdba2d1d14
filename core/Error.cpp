#include "core/Error.h"

#include "core/Text.h"

namespace rl {

OutOfMemory::OutOfMemory(const char* kind, double neededBytes, double freeBytes)
    : Error(fmt::format("not enough {}: {} needed, {} free", kind, bytesText(neededBytes),
                        bytesText(freeBytes)))
{
}

std::string messageOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error) ? "not enough memory" : printable(error.what());
}

} // namespace rl
