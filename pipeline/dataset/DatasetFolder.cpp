#include "pipeline/dataset/DatasetFolder.h"

#include "io/clouds/CloudFormats.h"
#include "io/files/Folder.h"
#include "io/images/ImageFile.h"
#include "pipeline/image/ExportImage.h"

namespace rangeloom {
namespace {

// The sidecar of a scan named "sensor" must not replace sensor.json.
std::string imageStem(const std::string& scanName)
{
    return lowered(scanName) == "sensor" ? scanName + ".scan" : scanName;
}

std::vector<Path> imagesOf(const ScanSource& scans, const Path& folder, const std::string& format)
{
    std::vector<Path> images(scans.size());
    std::ranges::transform(scans.scanNames, images.begin(), [&](const std::string& name) {
        return folder / (imageStem(name) + "." + format);
    });
    return images;
}

// It changes if one of them is replaced, cut short or deleted.
std::uint64_t stampOfFiles(const Path& image)
{
    std::uint64_t stamp = 0;
    for (const Path& file : filesOfImage(image))
        stamp = hashBits(stamp, stampOf(file));
    return stamp;
}

[[noreturn]] void refuseResuming(const Path& folder, const std::string& difference)
{
    throw FileError(folder,
                    fmt::format("its images were made with other settings or inputs ({}); choose another "
                                "folder, or replace them by leaving out DatasetOptions::skipExisting",
                                difference));
}

} // namespace

DatasetFolder::DatasetFolder(const Path& folder, const ScanSource& scans, const DatasetOptions& options,
                             const std::function<FittedSensor()>& fit)
    : m_folder(folder), m_sensorPath(folder / "sensor.json"), m_options(options),
      m_lock(folder, options.shard), m_inputs(scans, options),
      m_images(imagesOf(scans, folder, options.format)), m_keeper(folder, m_images, options.shard)
{
    std::vector<Path> inputs = withSensorFile(scans.inputs, options.image);
    inputs.push_back(options.map);
    const InputGuard guard(inputs);
    m_sensorIsInput = guard.contains(m_sensorPath);
    for (std::int64_t i = options.shard.first(scans.size()); i < options.shard.end(scans.size()); ++i)
        checkImageOutput(m_images[i], guard);
    if (isNamedAsCloud(m_images[0]))
        scans.checkCloudOutput(m_images[0]);
    if (!options.saveSensor.empty() && !isSamePlace(options.saveSensor, m_sensorPath))
        checkSensorOutput(options.saveSensor, inputs, m_images);

    {
        const FolderLock::Turn turn(m_lock);
        readEarlierExport();
    }
    if (options.skipExisting)
        checkResumable();
    settleSensor(fit);
    checkEarlierExport();
    for (std::int64_t index = 0; index < scans.size(); ++index)
        m_earlierScans.push_back(recordedOrigin(index).scan);
}

void DatasetFolder::readEarlierExport()
{
    if (isThere(m_sensorPath))
        m_earlierSensor = readSensor(m_sensorPath);
    if (std::optional<ExportRecord> record = m_keeper.read()) {
        m_record = std::move(*record);
    } else if (m_earlierSensor && !m_earlierSensor->exportSettings.empty()) {
        // A data set without its record: its images are all of unknown origin.
        m_record.settings = m_earlierSensor->exportSettings;
        for (const auto& entry : entriesOf(m_folder)) {
            if (entry.path().extension() == m_images[0].extension())
                m_record.images[entry.path().filename()] = {};
        }
    }
    m_hasUnknownImages = m_options.skipExisting && m_record.settings.empty() && !m_earlierSensor &&
                         std::ranges::any_of(m_images, isThere);
}

// The recorded images that this export will not replace.
std::map<std::string, ImageOrigin> DatasetFolder::leftovers() const
{
    std::map<std::string, ImageOrigin> images = m_record.images;
    for (const Path& image : m_images)
        images.erase(image.filename());
    return images;
}

// Whether these are the options of the last export, or of an earlier one in another format.
bool DatasetFolder::hasEarlierOptions() const
{
    const std::uint64_t ours = m_inputs.optionsChecksum();
    return ExportSettings(m_record.settings).options() == m_inputs.settings().options() ||
           std::any_of(m_record.images.begin(), m_record.images.end(),
                       [&](const auto& entry) { return entry.second.options == ours; });
}

void DatasetFolder::checkResumable() const
{
    if (m_hasUnknownImages)
        throw FileError(m_folder, "it holds images but no sensor.json, so their settings are unknown; "
                                  "choose another folder");
    if (!m_record.settings.empty() && !(hasEarlierOptions() && hasEarlierScans()))
        refuseResuming(m_folder, m_inputs.settings().differenceFrom(ExportSettings(m_record.settings)));
}

// Scans that were moved or copied are still the same scans.
bool DatasetFolder::hasEarlierScans() const
{
    return ExportSettings(m_record.settings).isOf(m_inputs.place()) || scansAreUnchanged();
}

void DatasetFolder::settleSensor(const std::function<FittedSensor()>& fit)
{
    m_sensor = fit();
    if (m_earlierSensor && m_earlierSensor->model != m_sensor.model && hasEarlierOptions()) {
        if (m_options.image.sensor && m_options.skipExisting)
            refuseResuming(m_folder, "another sensor model");
        // More scans of the same set, or fewer, change the fit a little. That is no reason to redo the
        // others.
        const bool continues = !leftovers().empty() || (m_options.skipExisting && scansAreUnchanged());
        if (continues && !m_options.image.sensor &&
            m_sensor.model.beams.size() <= m_earlierSensor->model.beams.size())
            m_sensor = {.model = m_earlierSensor->model,
                        .rowsReason = "those of the folder's earlier images",
                        .movesSensor = m_sensor.movesSensor,
                        .panorama = m_sensor.panorama};
    }
    m_common = m_inputs.commonOrigin(m_sensor.model);
}

void DatasetFolder::checkEarlierExport()
{
    m_repeatsLastExport = m_earlierSensor && m_earlierSensor->model == m_sensor.model &&
                          m_record.settings == m_inputs.settings().text();
    checkSensorFile();
    checkLeftovers();
    // It could replace only its own, and cannot tell an earlier job from a shard with a mistaken command.
    if (!m_options.shard.isWhole() && !m_record.images.empty() &&
        (!hasEarlierScans() || std::ranges::any_of(m_images, [&](auto& image) { return isOutdated(image); })))
        throw FileError(m_folder,
                        fmt::format("it holds images of other settings or scans ({}), which a shard does not "
                                    "replace; delete them, or choose another folder",
                                    m_inputs.settings().differenceFrom(ExportSettings(m_record.settings))));
}

bool DatasetFolder::hasOurSettings(const ImageOrigin& origin) const
{
    return origin.isKnown() ? origin.hasSettingsOf(m_common) : m_repeatsLastExport;
}

bool DatasetFolder::isOutdated(const Path& image) const
{
    const auto recorded = m_record.images.find(image.filename());
    return recorded != m_record.images.end() && !hasOurSettings(recorded->second);
}

// Whether the data set has a scan of the image's name and, as far as the origin tells, the very one.
bool DatasetFolder::isOfOurScans(const std::string& image, const ImageOrigin& origin) const
{
    if (m_fingerprints.empty()) { // it takes a look into every scan, which most exports can do without
        for (const auto& [name, fingerprint] : m_inputs.scansOfDataSet())
            m_fingerprints[imageStem(name)] = fingerprint;
    }
    const auto scan = m_fingerprints.find(Path(image).stem());
    return scan != m_fingerprints.end() && (!origin.isKnown() || scan->second == origin.scan);
}

bool DatasetFolder::scansAreUnchanged() const
{
    bool anyKnown = false;
    for (const auto& [image, origin] : m_record.images) {
        if (origin.isKnown() && !isOfOurScans(image, origin))
            return false;
        anyKnown |= origin.isKnown();
    }
    return anyKnown;
}

// A sensor.json that is an input, or that no export wrote, keeps its bytes. It can serve if it holds this
// model.
void DatasetFolder::checkSensorFile()
{
    if (!m_earlierSensor)
        return;
    const bool isOurs = !m_earlierSensor->exportSettings.empty();
    if (m_earlierSensor->model == m_sensor.model)
        m_writesSensorFile =
            !m_sensorIsInput && isOurs && m_earlierSensor->exportSettings != m_inputs.settings().text();
    else if (m_sensorIsInput)
        throw FileError(m_sensorPath, "it is an input, and the options change its model, so it would be "
                                      "replaced; choose another folder");
    else if (!isOurs)
        throw FileError(
            m_sensorPath,
            "the data set's sensor model would replace this file; move it, or choose another folder");
}

// The images that this export will not replace may stay if they are of the same data set and sensor model.
void DatasetFolder::checkLeftovers() const
{
    std::vector<std::string> ofOtherScans, ofOtherSettings;
    for (const auto& [image, origin] : leftovers()) {
        // Another format may hold another channel, but it must have the same pixels.
        const bool otherFormat = Path(image).extension() != m_images[0].extension();
        const bool sameSettings = hasOurSettings(origin) || (otherFormat && origin.model == m_common.model);
        if (!isOfOurScans(image, origin))
            ofOtherScans.push_back(image);
        else if (!sameSettings)
            ofOtherSettings.push_back(image);
    }
    const std::vector<std::string>& strangers = ofOtherScans.empty() ? ofOtherSettings : ofOtherScans;
    if (!strangers.empty()) {
        throw FileError(m_folder,
                        fmt::format("it holds {} {}, such as {}, that this export would leave among its own; "
                                    "delete {}, or choose another folder",
                                    counted(std::ssize(strangers), "image"),
                                    ofOtherScans.empty() ? "made with other settings" : "of other scans",
                                    strangers[0], strangers.size() == 1 ? "it" : "them"));
    }
}

// With the mutex and the turn held.
void DatasetFolder::start()
{
    // What can be refused, or can fill the disk, comes first and changes nothing.
    ExportRecord record{m_inputs.settings().text(), m_record.images};
    std::vector<Path> outdated;
    for (const Path& image : m_images) {
        if (isOutdated(image)) {
            checkReplaceable(image);
            outdated.push_back(image);
            record.images[image.filename()] = {};
        }
    }
    OutputFile recordFile(ExportRecord::pathIn(m_folder));
    recordFile.write(m_keeper.textAtStart(record));
    std::optional<OutputFile> sensorFile;
    if (m_writesSensorFile)
        sensorFile.emplace(m_sensorPath).write(toJson(SensorFile{m_sensor.model, record.settings}));

    for (const Path& image : outdated) {
        for (const Path& file : filesOfImage(image))
            removeFile(file);
    }
    recordFile.commit();
    if (sensorFile)
        sensorFile->commit();
    m_record = std::move(record);
    m_hasStarted = true;
}

ImageOrigin DatasetFolder::recordedOrigin(std::int64_t index)
{
    const std::lock_guard lock(m_mutex);
    const auto found = m_record.images.find(m_images[index].filename());
    return found == m_record.images.end() ? ImageOrigin() : found->second;
}

bool DatasetFolder::isUpToDate(std::int64_t index)
{
    const ImageOrigin origin = recordedOrigin(index);
    return origin.hasSettingsOf(m_common) && origin.inputs == m_inputs.stamp(index) &&
           origin.files == stampOfFiles(m_images[index]);
}

std::optional<std::vector<std::string>> DatasetFolder::store(std::int64_t index, const HostImage& image)
{
    ImageOrigin origin = m_common;
    origin.scan = m_inputs.fingerprint(index);
    origin.inputs = m_inputs.stamp(index);

    // The first image is written alone: writing looks at the files that it replaces, start() removes some,
    // and another shard that starts must find the image, to compare its settings with.
    std::unique_lock lock(m_mutex);
    m_otherScans += m_earlierScans[index] != 0 && m_earlierScans[index] != origin.scan;
    const bool isFirst = !m_hasStarted;
    std::optional<FolderLock::Turn> turn;
    if (isFirst)
        turn.emplace(m_lock);
    else
        lock.unlock();
    if (isFirst && !m_options.shard.isWhole()) { // others may have started meanwhile
        readEarlierExport();
        checkEarlierExport();
    }
    PendingImage pending(m_images[index], image, m_options.output);
    if (isFirst)
        start();

    std::optional<std::vector<std::string>> notes;
    if (!m_options.skipExisting || !pending.equalsTarget())
        notes = pending.commit();
    // After a kill just here, the recorded stamp no longer fits the file, so the image is made again.
    origin.files = stampOfFiles(m_images[index]);

    if (!isFirst)
        lock.lock();
    const std::string name = m_images[index].filename();
    m_record.images[name] = origin;
    if (m_keeper.add(name, origin) || isFirst) {
        if (!turn)
            turn.emplace(m_lock);
        m_keeper.flush();
    }
    return notes;
}

std::string DatasetFolder::giveUp(std::int64_t index)
{
    const std::lock_guard lock(m_mutex);
    const std::string name = m_images[index].filename();
    if (!isThere(m_images[index]))
        return "";
    return !m_hasStarted && isOutdated(m_images[index])
               ? fmt::format("; the earlier {} has other settings, and is removed if any image is written",
                             name)
               : fmt::format("; {} is still that of an earlier export", name);
}

std::vector<std::string> DatasetFolder::finish()
{
    const FolderLock::Turn turn(m_lock);
    if (m_hasStarted) // otherwise no image was stored, and the folder stays as it was
        m_keeper.finish(m_record);
    if (!isThere(m_sensorPath) && !m_record.images.empty())
        writeText(m_sensorPath, toJson(SensorFile{m_sensor.model, m_record.settings}));
    if (!m_options.saveSensor.empty() && !isSamePlace(m_options.saveSensor, m_sensorPath))
        m_sensor.model.save(m_options.saveSensor);
    if (m_otherScans == 0 || !m_options.skipExisting)
        return {};
    return {fmt::format("replaced {} whose scan has changed", counted(m_otherScans, "image"))};
}

} // namespace rangeloom
