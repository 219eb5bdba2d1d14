#include "app/Arguments.h"
#include "app/Console.h"
#include "io/clouds/CloudFile.h"
#include "io/images/ImageFile.h"

namespace rangeloom {

void runUnproject(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    CloudWriter::check(arguments.output);
    InputGuard(arguments.inputs).check(arguments.output);
    const Table table = readImagePoints(arguments.inputs[0]);
    progress.check();
    printNotes(table.notes);
    printNotes(writeCloudFile(arguments.output, table));
    if (arguments.json)
        printJson({{"points", table.rows}, {"output", arguments.output.string()}});
    else
        printLine(fmt::format("wrote {} points to {}", countText(table.rows), arguments.output.string()));
}

} // namespace rangeloom
