#include "ui/dialogs/BatchDialog.h"

#include "io/images/ImageFormats.h"
#include "ui/Widgets.h"
#include "ui/dialogs/Choosers.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace rangeloom {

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
    QComboBox *format = comboBox("Format", "The format of the images"),
              *channel =
                  comboBox("Channel", qt("What a " + extensionsHolding(ImageFormat::OneChannel) + " holds"));
    for (const ImageFormat& each : imageFormatTable())
        format->addItem(qt(each.name()));
    showItems(channel, channels, "range");
    auto* asShown = new QCheckBox("Use the window's image settings; what they leave unset is fitted");
    asShown->setChecked(true);
    auto* resume = new QCheckBox("Resume: skip the images that are there already");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = buttons->addButton("Export", QDialogButtonBox::AcceptRole);
    form->addRow("Format", format);
    form->addRow("Channel", channel);
    form->addRow(asShown);
    form->addRow(resume);
    form->addRow(buttons);

    const auto enable = [=] {
        start->setEnabled(!from->text().isEmpty() && !to->text().isEmpty());
        channel->setEnabled(imageFormatTable().at(format->currentIndex()).holds == ImageFormat::OneChannel);
    };
    enable();
    QObject::connect(from, &QLineEdit::textChanged, enable);
    QObject::connect(to, &QLineEdit::textChanged, enable);
    QObject::connect(format, &QComboBox::currentIndexChanged, enable);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    return BatchChoice{pathOf(from->text()),
                       pathOf(to->text()),
                       {.image = asShown->isChecked() ? shown : ImageOptions(),
                        .output = {channel->isEnabled() ? channels.at(channel->currentIndex()) : "range"},
                        .format = format->currentText().toStdString(),
                        .skipExisting = resume->isChecked()}};
}

} // namespace rangeloom
