// Asking for files.
#pragma once

#include "core/Error.h"

#include <QStringList>

#include <optional>

class QWidget;

namespace rangeloom {

// Each starts in the folder last used, and gives an empty path if cancelled.
Path chooseFile(QWidget* parent, const QString& title, const QString& filter);
Path chooseFolder(QWidget* parent, const QString& title);

struct SaveChoice {
    Path path;
    int filter;
};

// A filter reads "Name (*.extension)". A name typed with no extension gets that of the chosen filter.
std::optional<SaveChoice> chooseSave(QWidget* parent, const QString& title, const QStringList& filters,
                                     const QString& stem);

} // namespace rangeloom
