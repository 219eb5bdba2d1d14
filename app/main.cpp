#include "app/Arguments.h"
#include "app/Console.h"

#include <csignal>

int main(int argc, char** argv)
{
    std::signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an error to report, not a kill
    try {
        const rangeloom::Arguments arguments = rangeloom::parseArguments(argc, argv);
        if (arguments.command)
            arguments.command(arguments);
        return 0;
    } catch (const rangeloom::PartlyFailed&) {
        return 1;
    } catch (const std::exception& error) {
        rangeloom::printNote(rangeloom::messageOf(error));
        return dynamic_cast<const rangeloom::UsageError*>(&error) ? 2 : 1;
    }
}
