// Takes the place of WindowCommand.cpp in a build without Qt.
#include "app/Arguments.h"

namespace rangeloom {

void runWindow(const Arguments&)
{
    fail<UsageError>(
        "this build has no window (RANGELOOM_WINDOW=OFF), so name a command; see rangeloom --help");
}

} // namespace rangeloom
