#include "ui/dialogs/BatchDialog.h"

#include "ui/Widgets.h"
#include "ui/dialogs/Choosers.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace rl {

std::optional<BatchChoice> askForBatch(QWidget* parent, const Path& input, const ImageOptions& shown,
                                       const std::vector<std::string>& channels)
{
    QDialog dialog(parent);
    dialog.setWindowTitle("Export a folder of scans");
    dialog.setMinimumWidth(520);
    QFormLayout* form = makeForm(&dialog);
    form->setContentsMargins(12, 12, 12, 12);
    form->setVerticalSpacing(6);
    const auto addFolder = [&](const QString& name, const Path& initial) {
        auto* edit = new QLineEdit(qtPath(initial));
        edit->setObjectName(name);
        QPushButton* browse = button("Choose…", {});
        browse->setAutoDefault(false);
        QObject::connect(browse, &QPushButton::clicked, edit, [=, &dialog] {
            if (const Path folder = chooseFolder(&dialog, name); !folder.empty())
                edit->setText(qtPath(folder));
        });
        auto* row = new QHBoxLayout;
        row->addWidget(edit, 1);
        row->addWidget(browse);
        form->addRow(name, row);
        return edit;
    };
    QLineEdit *from = addFolder("Scans", input), *to = addFolder("Images", {});
    QComboBox *format = comboBox(settings::format),
              *channel = comboBox("--channel", "What a .npy or a .tif holds");
    showItems(channel, channels, "range");
    auto* asShown = new QCheckBox("Use the window's image settings; what they leave unset is fitted");
    asShown->setChecked(true);
    auto* resume = new QCheckBox("Resume: skip the images that are there already");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = buttons->addButton("Export", QDialogButtonBox::AcceptRole);
    form->addRow(settings::format.label, format);
    form->addRow("Channel", channel);
    form->addRow(asShown);
    form->addRow(resume);
    form->addRow(buttons);

    const auto enable = [=] {
        start->setEnabled(!from->text().isEmpty() && !to->text().isEmpty());
        channel->setEnabled(ImageFormat(format->currentIndex()) == ImageFormat::Npy ||
                            ImageFormat(format->currentIndex()) == ImageFormat::Tif);
    };
    enable();
    QObject::connect(from, &QLineEdit::textChanged, enable);
    QObject::connect(to, &QLineEdit::textChanged, enable);
    QObject::connect(format, &QComboBox::currentIndexChanged, enable);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    const ExportOptions output{ImageFormat(format->currentIndex()),
                               channel->isEnabled() ? channels.at(channel->currentIndex()) : "range"};
    return BatchChoice{
        pathOf(from->text()),
        {pathOf(to->text()), asShown->isChecked() ? shown : ImageOptions(), output, resume->isChecked()}};
}

} // namespace rl
