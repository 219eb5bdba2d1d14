#include "app/Arguments.h"
#include "app/Console.h"
#include "io/ImageImport.h"

namespace rl {

void runUnproject(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    CloudWriter::checkEnding(arguments.output);
    InputGuard(arguments.inputs).check(arguments.output);
    const Table table = unproject(arguments.inputs[0]);
    progress.check();
    writeCloud(arguments.output, table);
    printNotes(CloudWriter::losses(arguments.output, table.fields));
    if (arguments.json)
        printJson({{"points", table.rows}, {"output", arguments.output.string()}});
    else
        printLine(fmt::format("wrote {} points to {}", countText(table.rows), arguments.output.string()));
}

} // namespace rl
