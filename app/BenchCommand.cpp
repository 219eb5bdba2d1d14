#include "app/Arguments.h"
#include "app/Console.h"
#include "gpu/runtime/Devices.h"
#include "io/clouds/CloudFile.h"

namespace rangeloom {
namespace {

Json resultsJson(const std::vector<BenchRow>& rows, const std::vector<std::string>& skipped)
{
    Json results = Json::array();
    for (const BenchRow& row : rows) {
        Json& entry = results.emplace_back(Json{{"cloud", row.cloud},
                                                {"points", row.points},
                                                {"backend", row.backend},
                                                {"stage", row.stage},
                                                {"median_ms", row.medianMs},
                                                {"low_ms", row.lowMs},
                                                {"high_ms", row.highMs},
                                                {"runs", row.runs}});
        if (row.memoryBytes > 0)
            entry["memory_bytes"] = row.memoryBytes;
        if (row.shareRead)
            entry["share_read"] = *row.shareRead;
        if (row.agreement)
            entry["agreement"] = *row.agreement;
    }
    const CudaFacts facts = cudaFacts();
    return {
        {"format", "rangeloom-bench"}, {"version", 1},
        {"cpu", cpuDescription()},     {"gpu", facts.devices.empty() ? Json() : Json(facts.devices[0].name)},
        {"results", results},          {"skipped", skipped}};
}

std::string tableLine(const BenchRow& row, double floorMs)
{
    std::vector<std::string> remarks;
    if (row.memoryBytes > 0 || row.shareRead)
        remarks.push_back(fmt::format("{:.2f} x floor", row.medianMs / floorMs));
    if (row.memoryBytes > 0)
        remarks.push_back(bytesText(double(row.memoryBytes)));
    if (row.shareRead)
        remarks.push_back(fmt::format("{:.1f}% read", 100 * *row.shareRead));
    else if (row.agreement)
        remarks.push_back(fmt::format("{:.3f}% of pixels agree", 100 * *row.agreement));
    return fmt::format("{:<7}{:>6}  {:<8}{:<21}{:>10.4g}{:>7.1f}%{:>10}  {}", row.cloud,
                       shortCount(double(row.points)), row.backend, row.stage, row.medianMs,
                       50 * (row.highMs - row.lowMs) / row.medianMs,
                       shortCount(1000 * double(row.points) / row.medianMs), joined(remarks));
}

} // namespace

void runBench(const Arguments& arguments)
{
    const Progress progress = consoleProgress();
    const std::string extension = extensionOf(arguments.output);
    if (!arguments.output.empty() && extension != ".json" && extension != ".csv")
        fail<UsageError>("the results are written as .json or .csv");
    BenchOptions options = arguments.bench;
    if (!arguments.inputs.empty())
        options.scan = readCloud(arguments.inputs[0], arguments.scans.reading, progress).data();
    if (!arguments.saveMap.empty()) {
        InputGuard(arguments.inputs).check(arguments.saveMap);
        return printNotes(
            writeCloudFile(arguments.saveMap, benchMap(options, options.sizes.back()).toTable()));
    }
    if (!arguments.output.empty())
        OutputFile::checkWritable(arguments.output);

    std::vector<BenchRow> rows;
    std::vector<std::string> skipped;
    double floorMs = 0;
    const auto onRow = [&](const BenchRow& row) {
        rows.push_back(row);
        floorMs = row.stage == "floor" ? row.medianMs : floorMs;
        if (rows.size() == 1 && !arguments.json)
            printLine("cloud  points  backend stage                 median ms  spread  points/s");
        if (!arguments.json)
            printLine(tableLine(row, floorMs));
    };
    runBenchmark(options, {onRow, [&](const std::string& why) { printNote(skipped.emplace_back(why)); }},
                 progress);
    if (!arguments.output.empty())
        writeText(arguments.output,
                  extension == ".csv" ? benchCsv(rows) : jsonText(resultsJson(rows, skipped)));
    if (arguments.json)
        printJson(resultsJson(rows, skipped));
}

} // namespace rangeloom
