// Takes the place of WindowCommand.cpp and RenderCommand.cpp in a build without Qt.
#include "app/Arguments.h"

namespace rangeloom {

void runWindow(const Arguments&)
{
    fail<UsageError>(
        "this build has no window (RANGELOOM_WINDOW=OFF), so name a command; see rangeloom --help");
}

void runRender(const Arguments&)
{
    fail<UsageError>("render draws its text with Qt, and this build has none (RANGELOOM_WINDOW=OFF)");
}

} // namespace rangeloom
