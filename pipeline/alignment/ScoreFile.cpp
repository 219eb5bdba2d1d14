#include "pipeline/alignment/ScoreFile.h"

#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "io/metadata/JsonText.h"

namespace rangeloom {
namespace {

constexpr int checkFormatVersion = 1;

// Quoted, and such that a spreadsheet does not take it for a formula.
std::string csvText(const std::string& text)
{
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char c : text)
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

std::string scoresCsv(const ScanSource& scans, const PoseScores& scores)
{
    const auto metres = [](std::optional<double> value) {
        return value ? fmt::format("{:.3f}", *value) : "";
    };
    std::string text = "index,scan,error_m,neighbours_m,revisit_m,against\n";
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        const ScanScore& score = scores.scans[i];
        text += fmt::format("{},{},{},{},{},{}\n", scans.firstInWhole + i, csvText(scans.scanNames[i]),
                            metres(score.errorM()), metres(score.neighboursM), metres(score.revisitM),
                            score.against ? csvText(scans.scanNames.at(*score.against)) : "");
    }
    return text;
}

} // namespace

void checkScoresOutput(const ScanSource& scans, const Path& path)
{
    if (extensionOf(path) != ".json" && extensionOf(path) != ".csv")
        fail<UsageError>("{}: scores are written as .json or .csv", path.string());
    InputGuard(scans.inputs).check(path);
    OutputFile::checkWritable(path);
}

std::string scoresJson(const ScanSource& scans, const PoseScores& scores)
{
    using Json = nlohmann::ordered_json;
    const auto metres = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json worst = Json::array(), rows = Json::array();
    for (const std::int64_t scan : scores.worst(worstNamed))
        worst.push_back(scans.scanNames[scan]);
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        const ScanScore& score = scores.scans[i];
        rows.push_back({{"index", scans.firstInWhole + i},
                        {"scan", scans.scanNames[i]},
                        {"error_m", metres(score.errorM())},
                        {"neighbours_m", metres(score.neighboursM)},
                        {"revisit_m", metres(score.revisitM)},
                        {"against", score.against ? Json(scans.scanNames.at(*score.against)) : Json()}});
    }
    const Json json{{"format", "rangeloom-check"},
                    {"version", checkFormatVersion},
                    {"scans", scans.size()},
                    {"median_error_m", metres(scores.medianM())},
                    {"worst", worst},
                    {"left_out", scans.leftOut},
                    {"scores", rows}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

void writeScores(const Sequence& sequence, const PoseScores& scores, const Path& path)
{
    const ScanSource& scans = sequence.source();
    if (std::ssize(scores.scans) != scans.size())
        fail<UsageError>("there are {} scores for {} scans", scores.scans.size(), scans.size());
    checkScoresOutput(scans, path);
    writeText(path, extensionOf(path) == ".csv" ? scoresCsv(scans, scores) : scoresJson(scans, scores));
}

} // namespace rangeloom
