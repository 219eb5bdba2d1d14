#include "ui/dialogs/Choosers.h"

#include "ui/Text.h"

#include <QFileDialog>
#include <QSettings>

namespace rangeloom {
namespace {

Path run(QFileDialog& dialog)
{
    dialog.setDirectory(QSettings().value("folder", QDir::currentPath()).toString());
    if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty())
        return {};
    QSettings().setValue("folder", QFileInfo(dialog.selectedFiles().first()).absolutePath());
    return pathOf(dialog.selectedFiles().first());
}

} // namespace

Path chooseFile(QWidget* parent, const QString& title, const QString& filter)
{
    QFileDialog dialog(parent, title, {}, filter + ";;All files (*)");
    dialog.setFileMode(QFileDialog::ExistingFile);
    return run(dialog);
}

Path chooseFolder(QWidget* parent, const QString& title)
{
    QFileDialog dialog(parent, title);
    dialog.setFileMode(QFileDialog::Directory);
    dialog.setOption(QFileDialog::ShowDirsOnly);
    return run(dialog);
}

std::optional<SaveChoice> chooseSave(QWidget* parent, const QString& title, const QStringList& filters,
                                     const QString& stem)
{
    QFileDialog dialog(parent, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectFile(stem);
    const auto useExtension = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, useExtension);
    useExtension(filters.first());
    const Path path = run(dialog);
    if (path.empty())
        return std::nullopt;
    return SaveChoice{path, int(filters.indexOf(dialog.selectedNameFilter()))};
}

} // namespace rangeloom
