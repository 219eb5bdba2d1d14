#include "core/Error.h"

#include "core/Text.h"

namespace rangeloom {

void failOutOfMemory(const char* kind, double neededBytes, double freeBytes)
{
    fail<OutOfMemory>("not enough {}: {} needed, {} free", kind, bytesText(neededBytes),
                      bytesText(freeBytes));
}

std::string messageOf(const std::exception& error)
{
    return dynamic_cast<const std::bad_alloc*>(&error) ? "not enough memory" : printable(error.what());
}

} // namespace rangeloom
