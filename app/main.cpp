#include "app/Arguments.h"
#include "app/Console.h"

#include <csignal>

int main(int argc, char** argv)
{
    std::signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an error to report, not a kill
    try {
        const rl::Arguments arguments = rl::parseArguments(argc, argv);
        if (arguments.command)
            arguments.command(arguments);
        return 0;
    } catch (const rl::PartlyFailed&) {
        return 1;
    } catch (const std::exception& error) {
        rl::printNote(rl::messageOf(error));
        return dynamic_cast<const rl::UsageError*>(&error) ? 2 : 1;
    }
}
