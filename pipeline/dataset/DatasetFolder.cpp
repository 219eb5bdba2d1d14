#include "pipeline/dataset/DatasetFolder.h"

#include "io/images/ImageFile.h"
#include "pipeline/image/ExportImage.h"

namespace rangeloom {
namespace {

namespace fs = std::filesystem;

// The sidecar of a scan named "sensor" must not replace sensor.json.
std::string imageStem(const std::string& scanName)
{
    return lowered(scanName) == "sensor" ? scanName + ".scan" : scanName;
}

std::map<std::string, std::uint64_t> stampsByImageStem(const DatasetInputs& inputs)
{
    std::map<std::string, std::uint64_t> stamps;
    for (const auto& [name, stamp] : inputs.scansOfDataSet())
        stamps[imageStem(name)] = stamp;
    return stamps;
}

} // namespace

DatasetFolder::DatasetFolder(const Path& folder, const ScanSource& scans, const DatasetOptions& options,
                             const std::function<FittedSensor()>& fit)
    : m_folder(folder), m_sensorPath(folder / "sensor.json"), m_options(options), m_lock(folder),
      m_inputs(scans, options)
{
    std::vector<Path> inputs = withSensorFile(scans.inputs, options.image);
    inputs.push_back(options.map);
    const InputGuard guard(inputs);
    for (const std::string& name : scans.scanNames) {
        m_images.push_back(folder / (imageStem(name) + "." + options.format));
        for (const Path& file : filesOfImage(m_images.back()))
            guard.check(file);
    }
    if (!options.saveSensor.empty() && !isSamePlace(options.saveSensor, m_sensorPath))
        checkSensorOutput(options.saveSensor, inputs, m_images);

    readEarlierExport();
    settleSensor(fit);
    checkSensorFile(guard);
    checkLeftovers();
}

void DatasetFolder::readEarlierExport()
{
    if (fs::exists(m_sensorPath))
        m_earlierSensor = readSensor(m_sensorPath);
    if (std::optional<ExportRecord> record = ExportRecord::read(m_folder)) {
        m_record = std::move(*record);
        std::erase_if(m_record.images,
                      [&](const auto& entry) { return !fs::exists(m_folder / entry.first); });
    } else if (m_earlierSensor && !m_earlierSensor->exportSettings.empty()) {
        // A data set without its record: its images are all of unknown origin.
        m_record.settings = m_earlierSensor->exportSettings;
        for (const auto& entry : fs::directory_iterator(m_folder)) {
            if (entry.path().extension() == m_images[0].extension())
                m_record.images[entry.path().filename()] = {};
        }
    }
}

void DatasetFolder::settleSensor(const std::function<FittedSensor()>& fit)
{
    const bool resumes = m_options.skipExisting && !m_record.settings.empty();
    const auto refuse = [&](const std::string& difference) {
        throw FileError(
            m_folder,
            fmt::format("its images were made with other settings or inputs ({}); choose another folder",
                        difference));
    };
    if (resumes && m_record.settings != m_inputs.settings().text())
        refuse(m_inputs.settings().differenceFrom(ExportSettings(m_record.settings)));
    if (m_options.skipExisting && !resumes && !m_earlierSensor &&
        std::any_of(m_images.begin(), m_images.end(), [](const Path& image) { return fs::exists(image); }))
        throw FileError(
            m_folder,
            "it holds images but no sensor.json, so their settings are unknown; choose another folder");

    m_sensor = fit();
    if (resumes && m_earlierSensor && m_earlierSensor->model != m_sensor.model) {
        if (m_options.image.sensor)
            refuse("another sensor model");
        // Scans that were added since then change the sample, which is no reason to redo the others.
        if (scansAreUnchanged() && m_sensor.model.beams.size() <= m_earlierSensor->model.beams.size())
            m_sensor = {m_earlierSensor->model, "those of the run that is resumed"};
    }
    m_modelChecksum = checksumOf(m_sensor.model);
}

bool DatasetFolder::scansAreUnchanged() const
{
    const std::map<std::string, std::uint64_t> stamps = stampsByImageStem(m_inputs);
    bool anyKnown = false;
    for (const auto& [image, origin] : m_record.images) {
        const auto scan = stamps.find(Path(image).stem());
        if (origin.isKnown() && (scan == stamps.end() || scan->second != origin.scan))
            return false;
        anyKnown |= origin.isKnown();
    }
    return anyKnown;
}

// A sensor.json that is an input, or that no export wrote, keeps its bytes. It can serve if it holds this
// model.
void DatasetFolder::checkSensorFile(const InputGuard& inputs)
{
    if (!m_earlierSensor)
        return;
    const bool isInput = inputs.contains(m_sensorPath), isOurs = !m_earlierSensor->exportSettings.empty();
    if (m_earlierSensor->model == m_sensor.model)
        m_writesSensorFile =
            !isInput && isOurs && m_earlierSensor->exportSettings != m_inputs.settings().text();
    else if (isInput)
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
    std::map<std::string, ImageOrigin> leftovers = m_record.images;
    for (const Path& image : m_images)
        leftovers.erase(image.filename());
    if (leftovers.empty())
        return;

    const std::map<std::string, std::uint64_t> stamps = stampsByImageStem(m_inputs);
    const ImageOrigin ours = m_inputs.originOf(0, m_modelChecksum);
    const bool sameAsLastExport = m_earlierSensor && m_earlierSensor->model == m_sensor.model &&
                                  m_record.settings == m_inputs.settings().text();
    std::vector<std::string> ofOtherScans, ofOtherSettings;
    for (const auto& [image, origin] : leftovers) {
        const auto scan = stamps.find(Path(image).stem());
        const bool otherFormat =
            Path(image).extension() != m_images[0].extension(); // which may hold another channel
        const bool sameSettings =
            origin.isKnown() ? origin.model == ours.model && (otherFormat || origin.settings == ours.settings)
                             : sameAsLastExport;
        if (scan == stamps.end() || (origin.isKnown() && origin.scan != scan->second))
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

// With the mutex held. Every image is in the record before it is written, so that a kill cannot leave one
// that a later export would not know of.
void DatasetFolder::start()
{
    if (m_journal)
        return;
    m_record.settings = m_inputs.settings().text();
    for (const Path& image : m_images)
        m_record.images.try_emplace(image.filename());
    m_record.write(m_folder);
    if (m_writesSensorFile)
        writeText(m_sensorPath, toJson(SensorFile{m_sensor.model, m_record.settings}));
    m_journal.emplace(m_folder);
}

ImageOrigin DatasetFolder::recordedOrigin(std::int64_t index)
{
    const std::lock_guard lock(m_mutex);
    const auto found = m_record.images.find(m_images[index].filename());
    return found == m_record.images.end() ? ImageOrigin() : found->second;
}

bool DatasetFolder::isUpToDate(std::int64_t index)
{
    const std::vector<Path> files = filesOfImage(m_images[index]);
    return recordedOrigin(index) == m_inputs.originOf(index, m_modelChecksum) &&
           std::all_of(files.begin(), files.end(), [](const Path& file) { return fs::exists(file); });
}

std::optional<std::vector<std::string>> DatasetFolder::store(std::int64_t index, const HostImage& image)
{
    PendingImage pending(m_images[index], image, m_options.output);
    const bool isThere = m_options.skipExisting && pending.equalsTarget();
    if (!isThere)
        record(index,
               {}); // or a kill between the next two steps would leave the old origin with the new image
    auto notes = isThere ? std::nullopt : std::optional(pending.commit());
    record(index, m_inputs.originOf(index, m_modelChecksum));
    return notes;
}

void DatasetFolder::record(std::int64_t index, const ImageOrigin& origin)
{
    const std::lock_guard lock(m_mutex);
    start();
    const std::string name = m_images[index].filename();
    if (std::exchange(m_record.images[name], origin) != origin)
        m_journal.value().add(name, origin);
}

std::string DatasetFolder::giveUp(std::int64_t index)
{
    if (!fs::exists(m_images[index]))
        return "";
    const ImageOrigin earlier = recordedOrigin(index), wanted = m_inputs.originOf(index, m_modelChecksum);
    const std::string name = m_images[index].filename();
    if (!earlier.isKnown() || (earlier.model == wanted.model && earlier.settings == wanted.settings))
        return fmt::format("; {} is still that of an earlier export", name);
    const std::lock_guard lock(m_mutex);
    m_outdated.push_back(m_images[index]);
    return fmt::format("; the earlier {} has other settings, and is removed if any image is written", name);
}

void DatasetFolder::finish()
{
    if (m_journal) { // otherwise no image was stored, and the folder stays as it was
        m_journal.reset();
        for (const Path& image : m_outdated) {
            for (const Path& file : filesOfImage(image))
                fs::remove(file);
        }
        std::erase_if(m_record.images,
                      [&](const auto& entry) { return !fs::exists(m_folder / entry.first); });
        m_record.write(m_folder);
    }
    if (!fs::exists(m_sensorPath) && !m_record.images.empty())
        writeText(m_sensorPath, toJson(SensorFile{m_sensor.model, m_record.settings}));
    if (!m_options.saveSensor.empty() && !isSamePlace(m_options.saveSensor, m_sensorPath))
        m_sensor.model.save(m_options.saveSensor);
}

} // namespace rangeloom
