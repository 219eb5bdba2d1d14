#include "ui/dialogs/BatchDialog.h"

#include "io/clouds/Labels.h"
#include "pipeline/dataset/DatasetOptions.h"
#include "ui/Widgets.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/ImageChoices.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace rangeloom {
namespace {

class BatchDialog : public QDialog {
public:
    BatchDialog(QWidget* parent, LiveFrame shown, FigureOptions look)
        : QDialog(parent), m_shown(std::move(shown)), m_look(std::move(look))
    {
        const Document& document = *m_shown.request.document;
        setWindowTitle(tr("Export an image of every scan"));
        setMinimumWidth(520);
        m_form->setContentsMargins(12, 12, 12, 12);
        m_form->setVerticalSpacing(6);
        m_ofSequence->setChecked(document.sequence != nullptr);
        m_ofSequence->setEnabled(document.sequence != nullptr);
        m_form->addRow(m_ofSequence);
        m_from = addFolder("Scans", document.inputs.empty()
                                        ? Path()
                                        : std::filesystem::absolute(document.inputs[0]).parent_path());
        m_to = addFolder("Images", {});
        m_gap->setValue(1);
        m_channels = m_shown.channels;
        std::erase(m_channels, errorsChannel);
        std::erase(m_channels, predictionField);
        showItems(m_channel, m_channels, "range");
        m_asShown->setChecked(true);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        m_start = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
        m_form->addRow(settings::view.label, m_view);
        m_form->addRow(settings::gap.label, m_gap);
        m_form->addRow(tr("Format"), m_format);
        m_form->addRow(tr("Channel"), m_channel);
        m_form->addRow(m_asShown);
        m_form->addRow(m_resume);
        m_form->addRow(buttons);
        offerFormats();
        connect(m_ofSequence, &QCheckBox::toggled, this, &BatchDialog::offerFormats);
        connect(m_view, &QComboBox::currentIndexChanged, this, &BatchDialog::offerFormats);
        connect(m_format, &QComboBox::currentIndexChanged, this, &BatchDialog::enable);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    BatchChoice choice() const
    {
        DatasetOptions options = m_shown.request.datasetOptions(view());
        if (!m_asShown->isChecked())
            options.image = {};
        if (!m_asShown->isChecked() ||
            (view() == SequenceView::Scan && m_shown.request.document->comparesScans()))
            options.clip.reset(); // the box is in the world's frame, and a scan's image in its own
        options.format = format().format->name();
        options.skipExisting = m_resume->isChecked();
        if (m_gap->isEnabled())
            options.gaps = {std::int64_t(m_gap->value())};
        if (m_channel->isEnabled())
            options.output.channel = m_channels.at(m_channel->currentIndex());
        if (format().isPicture)
            takeColours(options);
        return {m_ofSequence->isChecked() ? Path() : pathOf(m_from->text()), pathOf(m_to->text()), options};
    }

private:
    SequenceView view() const
    {
        return m_view->isEnabled() ? SequenceView(m_view->currentIndex()) : SequenceView::Scan;
    }
    ImageChoice format() const { return imageChoices(view()).at(std::max(0, m_format->currentIndex())); }

    void takeColours(DatasetOptions& options) const
    {
        ExportOptions& output = options.output;
        output.colormap = m_look.imageColours.colormap;
        if (const auto& classes = m_shown.request.document->classes;
            classes && output.channel == labelChannel)
            output.labelMap = classes->labelMap();
        if (options.view == SequenceView::Difference) {
            output.colormap = Colormap::Diverging;
            output.limits = {-m_look.differenceLimitM, m_look.differenceLimitM};
        } else if (options.view != SequenceView::Residual && output.channel == m_shown.imageLegend.channel) {
            output.limits = m_look.imageColours.limits;
        }
    }

    QLineEdit* addFolder(const QString& name, const Path& initial)
    {
        auto* edit = new QLineEdit(qtPath(initial));
        edit->setObjectName(name);
        QPushButton* browse = button(tr("Choose…"), {});
        browse->setAutoDefault(false);
        connect(browse, &QPushButton::clicked, edit, [=, this] {
            if (const Path folder = chooseFolder(this, name); !folder.empty())
                edit->setText(qtPath(folder));
        });
        connect(edit, &QLineEdit::textChanged, this, &BatchDialog::enable);
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(edit, 1);
        layout->addWidget(browse);
        m_form->addRow(name, row);
        return edit;
    }

    void offerFormats()
    {
        m_view->setEnabled(m_ofSequence->isChecked() && m_shown.request.document->comparesScans());
        const QString before = m_format->currentText();
        const QSignalBlocker quiet(m_format);
        m_format->clear();
        for (const ImageChoice& each : imageChoices(view()))
            m_format->addItem(nameFilter(each.title, {{each.format->extension}}));
        m_format->setCurrentIndex(std::max(0, m_format->findText(before)));
        enable();
    }

    void enable()
    {
        m_from->parentWidget()->setEnabled(!m_ofSequence->isChecked());
        m_gap->setEnabled(view() == SequenceView::Residual);
        m_channel->setEnabled(!isComparison(view()) &&
                              (format().isPicture || format().format->holds == ImageFormat::OneChannel));
        m_start->setEnabled((m_ofSequence->isChecked() || !m_from->text().isEmpty()) &&
                            !m_to->text().isEmpty());
    }

    LiveFrame m_shown;
    FigureOptions m_look;
    std::vector<std::string> m_channels;
    QFormLayout* m_form = makeForm(this);
    QCheckBox* m_ofSequence = new QCheckBox(tr("The sequence that is shown, with its poses as edited"));
    QLineEdit *m_from = nullptr, *m_to = nullptr;
    QComboBox* m_view = sequenceViewBox();
    QDoubleSpinBox* m_gap = spinBox(settings::gap);
    QComboBox* m_format = comboBox("Format", tr("The format of the images"));
    QComboBox* m_channel = comboBox("Channel", tr("What an image of one channel holds"));
    QCheckBox* m_asShown =
        new QCheckBox(tr("Use the window's image settings; what they leave unset is fitted"));
    QCheckBox* m_resume = new QCheckBox(tr("Resume: skip the images that are there already"));
    QPushButton* m_start = nullptr;
};

} // namespace

std::optional<BatchChoice> askForBatch(QWidget* parent, const LiveFrame& shown, const FigureOptions& look)
{
    BatchDialog dialog(parent, shown, look);
    return dialog.exec() == QDialog::Accepted ? std::optional(dialog.choice()) : std::nullopt;
}

} // namespace rangeloom
