#include "pipeline/scans/StampsFile.h"

#include "core/Limits.h"
#include "io/files/Folder.h"
#include "io/files/OutputFile.h"
#include "io/recordings/RecordedClouds.h"

namespace rangeloom {
namespace {

constexpr const char* stampsName = "times.txt";

std::string stampLinesOf(const ScanSource& scans, const Progress& progress)
{
    std::string text;
    for (const std::int64_t stampNs : scans.allStampsNs(progress))
        text += stampText(stampNs) + "\n";
    return text;
}

bool looksLikeStampLines(std::string_view text)
{
    constexpr size_t decimals = 9;
    return std::ranges::all_of(words(text, "\n"), [](std::string_view line) {
        return line.find_first_not_of("-.0123456789") == std::string_view::npos &&
               line.find('.') + 1 + decimals == line.size();
    });
}

} // namespace

void checkStampsFile(const ScanSource& scans, const Path& folder, EarlierResults earlier)
{
    const Path path = folder / stampsName;
    if (!scans.isRecorded() || !isThere(path))
        return;
    InputGuard(scans.inputs).check(path);
    const std::string text = readText(path, limits::poseFileBytes);
    if (!(earlier == EarlierResults::Replaced && looksLikeStampLines(text)) &&
        text != stampLinesOf(scans, {}))
        throw FileError(path,
                        "the recording's stamps would replace this file; move it, or choose another folder");
}

void writeStampsFile(const ScanSource& scans, const Path& folder, const Progress& progress)
{
    if (scans.isRecorded())
        writeText(folder / stampsName, stampLinesOf(scans, progress));
}

} // namespace rangeloom
