#include "ui/Opener.h"

#include "io/calibration/Calibration.h"
#include "io/files/InputFile.h"
#include "ui/Text.h"

#include <QSettings>

namespace rangeloom {
namespace {

DocumentPtr load(const Source& source, const Progress& progress)
{
    if (!source.drive && source.map.empty() && !source.options.carrier &&
        !std::filesystem::is_directory(source.path))
        return fileDocument(source.path, source.options.reading, progress);
    Sequence scans = source.drive ? Sequence(simulateDrive(*source.drive))
                                  : openScans(source.path, source.options, progress);
    if (source.drive && source.options.carrier)
        scans = scans.withoutCarrier(*source.options.carrier);
    if (source.frames)
        scans = scans.frames(source.frames->first, source.frames->second);
    return sequenceDocument(scans.source(), source.map, progress);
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
    m_session.tasks().start("load", [this, source, image](const Progress& progress) {
        return [this, source, image, document = load(source, progress)] {
            m_last = m_shown; // in case the user keeps that
            m_session.show(document, image, [this, source] {
                m_last = m_shown = source;
                if (!source.drive)
                    remember(source.path);
            });
        };
    });
}

void Opener::openPath(const Path& path)
{
    if (isSensorFile(path))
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

const ReadOptions& Opener::reading() const
{
    static const ReadOptions usual;
    return m_last ? m_last->options.reading : usual;
}

QStringList Opener::recentPaths()
{
    return QSettings().value("recent").toStringList();
}

} // namespace rangeloom
