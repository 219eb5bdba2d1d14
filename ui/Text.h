// Between the library's strings and Qt's.
#pragma once

#include "core/Error.h"
#include "rangeloom/Cloud.h"

#include <QFile>
#include <QString>

namespace rangeloom {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

// A message or a note of the library's, with the options that it names as the window calls them.
QString qtMessage(std::string_view message);

// For a file dialog: "Point clouds (*.pcd *.ply *.bin)".
QString nameFilter(const QString& title, const std::vector<FileFormat>& formats);

inline QString qtPath(const Path& path)
{
    return QFile::decodeName(path.c_str());
}

inline Path pathOf(const QString& name)
{
    return QFile::encodeName(name).toStdString();
}

template <class... Args>
QString qtFormat(fmt::format_string<Args...> format, Args&&... args)
{
    return qt(fmt::format(format, std::forward<Args>(args)...));
}

} // namespace rangeloom
