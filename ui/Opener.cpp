#include "ui/Opener.h"

#include "io/InputFile.h"
#include "io/Metadata.h"
#include "ui/Text.h"

#include <QSettings>

namespace rl {
namespace {

SubjectPtr load(const Source& source, const Progress& progress)
{
    if (!source.drive && source.map.empty() && !std::filesystem::is_directory(source.path))
        return fileSubject(source.path, source.options.reading, progress);
    Sequence sequence =
        source.drive ? simulateDrive(*source.drive) : openSequence(source.path, source.options, progress);
    if (source.frames)
        sequence.keep(*source.frames);
    return sequenceSubject(std::move(sequence), source.map, progress);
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
        return [this, source, image, subject = load(source, progress)] {
            m_session.show(subject, image);
            if (!source.drive)
                remember(source.path);
        };
    });
}

void Opener::openPath(const Path& path)
{
    if (endingOf(path) == ".json")
        openSensor(path);
    else if (endingOf(path) == ".label" && canReopen())
        reopen([&](Source& source) { source.options.reading.labels = path; });
    else
        open({path});
}

void Opener::openSensor(const Path& path)
{
    emit started();
    m_session.tasks().start({}, [this, path](const Progress&) {
        return [this, path, model = readSensor(path).model] {
            m_session.change([&](LiveRequest& r) {
                r.options = {.sensor = model, .sensorName = path.filename(), .pose = r.options.pose};
            });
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

} // namespace rl
