#include "pipeline/poses/ScanKeys.h"

#include "io/files/Folder.h"
#include "io/poses/TextRows.h"
#include "io/poses/Times.h"

#include <map>
#include <set>

namespace rangeloom {
namespace {

// By the file's own numbers; in order, if it has a time for each scan; or by the line of each scan's number.
std::vector<double> stampsFrom(const TimesFile& file, const ScanKeys& keys)
{
    std::map<double, double> byNumber;
    for (size_t i = 0; i < file.times.size(); ++i)
        byNumber[file.numbers.empty() ? double(i) : file.numbers[i]] = file.times[i];
    std::vector<double> stamps;
    for (const double number : keys.numbers) {
        if (const auto found = byNumber.find(number); found != byNumber.end())
            stamps.push_back(found->second);
    }
    if (std::ssize(stamps) == keys.count)
        return stamps;
    if (std::ssize(file.times) == keys.count)
        return file.times;
    throw FileError(keys.timesFile,
                    fmt::format("it has {} for {}, and the scans' names do not say which is whose",
                                counted(std::ssize(file.times), "time"), counted(keys.count, "scan")));
}

} // namespace

Path fileNear(const Path& scan, const char* name)
{
    const Path folder = std::filesystem::absolute(scan).lexically_normal().parent_path();
    const Path beside = entryNamed(folder, name);
    return isThere(beside) ? beside : entryNamed(folder.parent_path(), name);
}

ScanKeys ScanKeys::ofNames(const std::vector<Path>& scans)
{
    ScanKeys keys{std::ssize(scans)};
    std::vector<double> values;
    bool areIndices = true;
    std::set<size_t> fractionDigits;
    for (const Path& scan : scans)
        fractionDigits.insert(numberInName(scan.stem().string()).value_or(NameNumber()).fractionDigits);
    const NameFraction fraction =
        fractionDigits.size() > 1 ? NameFraction::Nanoseconds : NameFraction::ByItsDigits;
    for (const Path& scan : scans) {
        const std::optional<NameNumber> number = numberInName(scan.stem().string(), fraction);
        if (!number)
            return keys;
        values.push_back(number->value);
        areIndices &= number->isWhole && number->value < largestScanNumber;
    }
    if (std::set(values.begin(), values.end()).size() == values.size())
        (areIndices ? keys.numbers : keys.stamps) = values;
    return keys;
}

ScanKeys ScanKeys::of(const std::vector<Path>& scans)
{
    ScanKeys keys = ofNames(scans);
    keys.timesFile = fileNear(scans[0], "times.txt");
    if (!isThere(keys.timesFile))
        keys.timesFile = fileNear(scans[0], "timestamps.txt");
    try {
        if (keys.stamps.empty() && isThere(keys.timesFile))
            keys.stamps = stampsFrom(readTimes(keys.timesFile), keys);
    } catch (const FileError& error) { // times are optional; what needs them reports this
        keys.whyNoStamps = error.what();
    }
    return keys;
}

std::vector<double> ScanKeys::timesS() const
{
    const double unit = unitsPerSecondOf(stamps);
    std::vector<double> times = stamps;
    for (double& time : times)
        time /= unit;
    return times;
}

} // namespace rangeloom
