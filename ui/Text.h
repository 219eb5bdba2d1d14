// Between the libraries' strings and Qt's.
#pragma once

#include "core/Error.h"

#include <QFile>
#include <QString>

namespace rl {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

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

} // namespace rl
