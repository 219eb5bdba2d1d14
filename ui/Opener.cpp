#include "ui/Opener.h"

#include "io/calibration/Calibration.h"
#include "io/clouds/CloudFile.h"
#include "io/files/InputFile.h"
#include "pipeline/scans/OpenStored.h"
#include "ui/Text.h"

#include <QSettings>

namespace rangeloom {
namespace {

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

// A .yaml may also be a sensor's calibration, or a recording's.
bool isLabelMapFile(const Path& path)
try {
    if ((extensionOf(path) != ".yaml" && extensionOf(path) != ".yml") || isRecording(path))
        return false;
    const std::string text = withLineFeeds(readText(path, limits::headerBytes));
    return std::ranges::any_of(std::array{"learning_map", "labels", "color_map"},
                               [&](const char* section) { return text.find(section) != std::string::npos; });
} catch (const Error&) { // opening it then says what is wrong
    return false;
}

bool namesLabels(const Path& path)
try {
    return holdsOnlyLabels(path);
} catch (const FileError&) { // opening it then says what is wrong
    return false;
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
            return showing(source, openDocument(source, nullptr, progress), image);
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
        return showing(source, openDocument(source, recording, progress), image);
    };
    m_session.tasks().start("load", [=, this](const Progress& progress) {
        const DocumentPtr first = firstFrameOf(source, recording, progress);
        return first ? showing(source, first, image, [=, this] { m_session.tasks().start("load", loadAll); })
                     : loadAll(progress);
    });
}

void Opener::openPath(const Path& path)
{
    const bool hasLabels = showsSource() && m_session.request().document->classes;
    if (isLabelMapFile(path))
        relabel([&](Source& source) { source.labelMap = path; });
    else if (isSensorFile(path) && !isRecording(path) && !isTableOfPoints(path))
        openSensor(path);
    else if (namesLabels(path))
        relabel(
            [&](Source& source) { (hasLabels ? source.predictions : source.options.reading.labels) = path; });
    else
        open({path});
}

bool Opener::showsSource() const
{
    const DocumentPtr& document = m_session.request().document;
    return m_shown && document && !document->scene;
}

void Opener::relabel(const std::function<void(Source&)>& change)
{
    if (!showsSource() && !m_last)
        return emit m_session.failed(
            tr("Open the scans first, and then their labels, predictions or classes."));
    if (!showsSource() || m_session.tasks().isRunning("load"))
        return reopen(change);
    Source source = shown();
    change(source);
    emit started();
    m_session.tasks().start("load", [this, source](const Progress& progress) {
        const RecordingPtr recording =
            source.topics.empty() ? nullptr
                                  : std::make_shared<const Recording>(std::vector{source.path}, progress);
        return [this, source, document = openDocument(source, recording, progress)] {
            m_session.reload(document, [=, this] { m_last = m_shown = source; });
        };
    });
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

const Source& Opener::shown() const
{
    return m_shown ? *m_shown : last();
}

QStringList Opener::recentPaths()
{
    return QSettings().value("recent").toStringList();
}

} // namespace rangeloom
