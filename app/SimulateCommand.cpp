#include "app/Arguments.h"
#include "app/Console.h"
#include "pipeline/scans/SimulatedDrive.h"

namespace rangeloom {

void runSimulate(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    const Sequence drive = sequenceOf(arguments, progress);
    saveDrive(drive.source(), arguments.output, progress);
    if (arguments.json)
        printJson({{"scans", drive.size()}, {"output", arguments.output.string()}});
    else
        printLine(fmt::format("wrote {} with true labels, and noisy and true poses, to {}",
                              counted(drive.size(), "scan"), arguments.output.string()));
}

} // namespace rangeloom
