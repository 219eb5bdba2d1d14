#include "ui/Opener.h"

#include "io/calibration/Calibration.h"
#include "io/clouds/CloudFile.h"
#include "io/files/InputFile.h"
#include "pipeline/scans/OpenStored.h"
#include "ui/Text.h"

#include <QSettings>

namespace rangeloom {
namespace {

bool needsSequence(const Source& source)
{
    return source.drive || !source.map.empty() || source.options.carrier;
}

// `recording` is null for any other source.
DocumentPtr load(const Source& source, const RecordingPtr& recording, const Progress& progress)
{
    const bool mayBeSequence =
        std::filesystem::is_directory(source.path) || (holdsScans(source.path) && !source.joinsScans);
    if (!recording && !needsSequence(source) && !mayBeSequence)
        return cloudDocument(openScan(source.path, source.options.reading), progress);
    Sequence scans = source.drive ? Sequence(simulateDrive(*source.drive))
                     : recording  ? openRecordedScans(recording, source.options, progress)
                                  : openScans(source.path, source.options, progress);
    if (scans.source().stored && scans.source().stored->count == 1 && !needsSequence(source))
        return cloudDocument(recording ? scans.source() : openScan(source.path, source.options.reading),
                             progress);
    if (source.drive && source.options.carrier)
        scans = scans.withoutCarrier(*source.options.carrier);
    if (source.frames)
        scans = Sequence(scans.source().numberedFrames(source.frames->first, source.frames->second));
    return sequenceDocument(scans.source(), source.map, progress);
}

// A recording's poses and its map take reading all of it, so its first frame is shown meanwhile. Null if
// there is only the one, or it is damaged.
DocumentPtr firstFrameOf(const Source& source, const RecordingPtr& recording, const Progress& progress)
try {
    ReadOptions reading = source.options.reading;
    reading.frame = source.frames ? source.frames->first : 0;
    const ScanSource frame = openRecordedFrame(recording, reading);
    return frame.whole().size() > 1 ? cloudDocument(frame, progress) : nullptr;
} catch (const FileError&) {
    return nullptr;
}

// A .csv may also be a sensor's calibration, which has angles where a cloud has its x, y and z.
bool isTableOfPoints(const Path& path)
{
    try {
        if (findCloudFormat(path))
            SensorModel::load(path);
        return false;
    } catch (const Error&) {
        return startsAsCloud(path);
    }
}

void remember(const Path& path)
{
    constexpr int most = 10;
    const QString name = qtPath(std::filesystem::absolute(path).lexically_normal());
    QStringList paths = Opener::recentPaths();
    paths.removeAll(name);
    paths.prepend(name);
    QSettings().setValue("recent", QStringList(paths.mid(0, most)));
}

} // namespace

void Opener::open(const Source& source, const std::optional<ImageOptions>& image)
{
    m_last = source;
    emit started();
    m_session.tasks().start("load", [this, source, image](const Progress& progress) -> Tasks::Then {
        if (source.drive || !isRecording(source.path))
            return showing(source, load(source, nullptr, progress), image);
        return [this, source, image,
                recording = std::make_shared<const Recording>(std::vector{source.path}, progress)] {
            openRecording(source, recording, image);
        };
    });
}

Tasks::Then Opener::showing(const Source& source, const DocumentPtr& document,
                            const std::optional<ImageOptions>& image, const std::function<void()>& then)
{
    return [=, this] {
        m_last = m_shown; // in case the user keeps that
        m_session.show(document, image, [=, this] {
            m_last = m_shown = source;
            if (!source.drive)
                remember(source.path);
            if (then)
                then();
        });
    };
}

void Opener::openRecording(Source source, const RecordingPtr& recording,
                           const std::optional<ImageOptions>& image)
{
    source.topics = recording->listing();
    if (source.options.reading.topic.empty() && source.topicsWith(&RecordedTopic::holdsClouds).size() > 1) {
        const std::optional<std::string> topic =
            m_askForTopic(source.topicsWith(&RecordedTopic::holdsClouds));
        if (!topic) {
            m_last = m_shown;
            return;
        }
        source.options.reading.topic = *topic;
    }
    m_last = source;
    const auto loadAll = [=, this](const Progress& progress) {
        return showing(source, load(source, recording, progress), image);
    };
    m_session.tasks().start("load", [=, this](const Progress& progress) {
        const DocumentPtr first = firstFrameOf(source, recording, progress);
        return first ? showing(source, first, image, [=, this] { m_session.tasks().start("load", loadAll); })
                     : loadAll(progress);
    });
}

std::vector<RecordedTopic> Source::topicsWith(bool RecordedTopic::*holds) const
{
    std::vector<RecordedTopic> found = topics;
    std::erase_if(found, [&](const RecordedTopic& topic) { return !(topic.*holds) || topic.messages == 0; });
    return found;
}

void Opener::openPath(const Path& path)
{
    if (isSensorFile(path) && !isRecording(path) && !isTableOfPoints(path))
        openSensor(path);
    else if (extensionOf(path) == ".label" && canReopen())
        reopen([&](Source& source) { source.options.reading.labels = path; });
    else
        open({path});
}

void Opener::openSensor(const Path& path)
{
    emit started();
    m_session.tasks().start({}, [this, path](const Progress&) {
        return [this, model = SensorModel::load(path)] {
            m_session.change([&](LiveRequest& r) { r.options = {.sensor = model, .pose = r.options.pose}; });
        };
    });
}

void Opener::reopen(const std::function<void(Source&)>& change)
{
    if (!m_last)
        return;
    Source source = *m_last;
    change(source);
    open(source);
}

const Source& Opener::last() const
{
    static const Source none;
    return m_last ? *m_last : none;
}

QStringList Opener::recentPaths()
{
    return QSettings().value("recent").toStringList();
}

} // namespace rangeloom
