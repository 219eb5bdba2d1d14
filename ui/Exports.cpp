#include "ui/Exports.h"

#include "io/clouds/CleanedClouds.h"
#include "io/clouds/CloudFormats.h"
#include "io/files/InputFile.h"
#include "pipeline/dataset/DatasetOptions.h"
#include "ui/Text.h"
#include "ui/dialogs/BatchDialog.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/FigureDialog.h"
#include "ui/dialogs/ImageChoices.h"
#include "ui/view/Views.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMessageBox>
#include <QRegularExpression>

namespace rangeloom {
namespace {

// LAS comes first for what was read from it, as only that keeps a coordinate system.
QStringList cloudFilters(const Document& document)
{
    const bool isOfLas = std::ranges::any_of(document.inputs, isNamedAsLas);
    QStringList filters;
    for (const FileFormat& format : losslessCloudFormats())
        filters.insert(isOfLas && format.extension == std::string(".las") ? 0 : filters.size(),
                       nameFilter(qt(format.description), {format}));
    return filters;
}

// A field's name, fit for a file's name and for a dialog's filter.
QString plainWord(const std::string& name)
{
    return qt(name).replace(QRegularExpression("\\W+", QRegularExpression::UseUnicodePropertiesOption), "_");
}

QString unsavedText(const std::vector<UnsavedWork>& work)
{
    const std::array kinds{Exports::tr("poses that were nudged or snapped"),
                           Exports::tr("corrections to the cleaning"),
                           Exports::tr("the cloud without the points that were hidden"),
                           Exports::tr("a selection"), Exports::tr("measurements")};
    QStringList lines{Exports::tr("This work is not saved:")};
    for (const UnsavedWork& each : work)
        lines << "• " + kinds[each.kind];
    lines.removeDuplicates();
    return lines.join('\n');
}

} // namespace

QString Exports::suggestedName(std::int64_t scan, const QString& ending) const
{
    const Document& document = *m_parts.session.request().document;
    const QString name =
        document.sequence ? qt(document.sequence->scanNames[scan]) : qtPath(Path(document.name).stem());
    return QString(name).replace('.', '_').replace(' ', '_') + "_" + ending;
}

FigureOptions Exports::shownFigure() const
{
    FigureOptions figure = m_figure;
    m_parts.views.describeLook(figure);
    return figure;
}

void Exports::exportFigure()
{
    FigureDialog dialog(&m_parts.window, m_parts.session, shownFigure());
    connect(&dialog, &FigureDialog::copyChosen, this, [&] { copyFigure(dialog.options()); });
    const bool accepted = dialog.exec() == QDialog::Accepted;
    m_figure = dialog.options();
    if (!accepted)
        return;
    if (const auto choice = chooseSave(&m_parts.window, tr("Export a figure"), {tr("Picture (*.png)")},
                                       suggestedName(m_parts.session.request().scan, "figure")))
        m_parts.saver.exportFigure(choice->path, m_figure);
}

void Exports::exportImage()
{
    const LiveRequest request = m_parts.session.request();
    const std::optional<SequenceView> view =
        request.document->comparesScans() ? askForSequenceView(&m_parts.window) : SequenceView::Scan;
    if (!view)
        return;
    const std::vector<ImageChoice> choices = imageChoices(*view);
    // A format of one channel gets the one that is shown, if that has values.
    const std::string shown = m_parts.session.frame().value().imageLegend.channel;
    const std::string channel = isComparison(*view) || shown == errorsChannel ? "range" : shown;
    const auto holdsOne = [](const ImageChoice& each) {
        return each.format->holds == ImageFormat::OneChannel;
    };
    QStringList filters;
    for (const ImageChoice& each : choices) {
        const QString held = holdsOne(each) && !isComparison(*view) ? ": " + plainWord(channel) : "";
        filters << nameFilter(each.title + held, {{each.format->extension}});
    }
    const QString ending = *view == SequenceView::Scan ? plainWord(channel) : settings::view.nameOf(*view);
    const auto saved = chooseSave(&m_parts.window, tr("Export the range image"), filters,
                                  suggestedName(request.scan, ending));
    if (!saved)
        return;

    // A name that was typed with another extension takes the first choice for that, which for .png is the
    // picture.
    const auto fits = [&](const ImageChoice& each) {
        return each.format == findImageFormat(extensionOf(saved->path));
    };
    const auto chosen = choices.begin() + std::max(0, saved->filter);
    const auto choice = fits(*chosen) ? chosen : std::ranges::find_if(choices, fits);
    if (choice != choices.end() && choice->isPicture)
        return m_parts.saver.exportPicture(saved->path, shownFigure(), *view);
    m_parts.saver.exportImage(
        saved->path, {.channel = choice != choices.end() && holdsOne(*choice) ? channel : "range"}, *view);
}

void Exports::exportFolder()
{
    if (const auto choice = askForBatch(&m_parts.window, m_parts.session.frame().value(), shownFigure()))
        m_parts.saver.exportFolder(choice->input, choice->output, choice->options,
                                   {m_parts.opener.last().options.reading.binFloats});
}

void Exports::saveScreenshot()
{
    const QImage image = m_parts.window.grab().toImage();
    if (const auto choice =
            chooseSave(&m_parts.window, tr("Save a screenshot"), {tr("Picture (*.png)")}, "screenshot"))
        m_parts.saver.saveScreenshot(choice->path, image);
}

void Exports::saveSensor()
{
    if (const auto choice =
            chooseSave(&m_parts.window, tr("Save the sensor model"), {tr("Sensor model (*.json)")}, "sensor"))
        m_parts.saver.saveSensor(choice->path);
}

void Exports::saveMap()
{
    if (const auto choice = chooseSave(&m_parts.window, tr("Save the map"),
                                       cloudFilters(*m_parts.session.request().document), "map"))
        m_parts.saver.saveMap(choice->path);
}

void Exports::saveDrive()
{
    if (const Path folder = chooseFolder(&m_parts.window, tr("Choose an empty folder")); !folder.empty())
        m_parts.saver.saveDrive(folder);
}

void Exports::savePoints(ChosenPoints chosen)
{
    savePointsOf(m_parts.session.request().scan, chosen, {});
}

void Exports::savePointsOf(std::int64_t scan, ChosenPoints chosen, const Saver::Then& then)
{
    const QString title = std::array{tr("Save the selection"), tr("Save the points that are not hidden"),
                                     tr("Save the points within the clip")}[size_t(chosen)];
    const QString ending = std::array{"selection", "cut", "clipped"}[size_t(chosen)];
    const bool isOfMap = m_parts.session.request().document->comparesScans();
    if (const auto choice =
            chooseSave(&m_parts.window, title, cloudFilters(*m_parts.session.request().document),
                       isOfMap ? "map_" + ending : suggestedName(scan, ending)))
        m_parts.saver.savePoints(choice->path, chosen, scan, then);
}

void Exports::savePoses(const Saver::Then& then)
{
    if (const auto choice = chooseSave(&m_parts.window, tr("Save the poses"),
                                       {tr("Poses (*.txt)"), tr("Poses (*.csv)")}, "aligned"))
        m_parts.poses.save(choice->path, then);
}

void Exports::saveCleaning(const Saver::Then& then)
{
    const QString title = tr("Save the cleaned map in");
    const Path folder = chooseFolder(&m_parts.window, title);
    if (folder.empty())
        return;
    if (holdsCleaning(folder) &&
        QMessageBox::warning(
            &m_parts.window, title,
            tr("This folder holds an earlier cleaning. Replace it, with any corrections that it has?"),
            QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes)
        return;
    m_parts.saver.saveCleaning(folder, m_cleanOutput, then);
}

void Exports::saveMeasurements(const Saver::Then& then)
{
    if (const auto choice =
            chooseSave(&m_parts.window, tr("Save the measurements"), {tr("Table (*.csv)")}, "measurements"))
        m_parts.saver.saveMeasurements(choice->path, then);
}

void Exports::copyFigure(const FigureOptions& figure)
{
    const LiveRequest& request = m_parts.session.request();
    const Source source = request.document->scene ? Source() : m_parts.opener.shown();
    LiveFrame frame = m_parts.session.frame().value();
    frame.request = request;
    QGuiApplication::clipboard()->setText(qt(renderOptionsText(frame, source, figure, m_parts.flagFor)));
    const Edits& edits = request.edits;
    const bool hasMore =
        request.cleaned || edits.poses || edits.hidden != PointSet() || edits.selected != PointSet();
    emit told(tr("Copied the options for: rangeloom render INPUT -o view.png") +
              (hasMore ? tr("\nThey hold no selection, hidden points, edited poses or cleaning.") : ""));
}

void Exports::copyView()
{
    copyFigure(shownFigure());
}

void Exports::copyClip()
{
    const QString option =
        qt(clipOptionText(m_parts.editor.edits().clip.value_or(ClipBox()), m_parts.flagFor));
    QGuiApplication::clipboard()->setText(option);
    emit told(tr("Copied %1, for project, merge, clean or render").arg(option));
}

void Exports::afterUnsavedWork(const Saver::Then& goOn)
{
    const auto answer =
        m_parts.editor.hasUnsavedWork()
            ? QMessageBox::warning(&m_parts.window, tr("Unsaved work"),
                                   unsavedText(m_parts.editor.unsavedWork()),
                                   QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel)
            : QMessageBox::Discard;
    if (answer == QMessageBox::Save)
        saveAll(goOn);
    else if (answer == QMessageBox::Discard)
        goOn();
}

// One after another. A dialog that is cancelled, or a file that cannot be written, ends it.
void Exports::saveAll(const Saver::Then& goOn)
{
    const std::vector<UnsavedWork> work = m_parts.editor.unsavedWork();
    if (work.empty())
        return goOn();
    const Saver::Then next = [this, goOn] { saveAll(goOn); };
    switch (work[0].kind) {
    case UnsavedWork::Poses:
        return savePoses(next);
    case UnsavedWork::Cleaning:
        return saveCleaning(next);
    case UnsavedWork::Hiding:
        return savePointsOf(work[0].part, ChosenPoints::NotHidden, next);
    case UnsavedWork::Selection:
        return savePointsOf(work[0].part, ChosenPoints::Selected, next);
    case UnsavedWork::Measurements:
        return saveMeasurements(next);
    }
}

} // namespace rangeloom
