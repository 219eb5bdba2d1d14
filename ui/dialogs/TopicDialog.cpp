#include "ui/dialogs/TopicDialog.h"

#include "ui/Widgets.h"

#include <QDialog>
#include <QHeaderView>
#include <QTreeWidget>

namespace rangeloom {
namespace {

std::optional<std::string> askForTopic(QWidget* parent, const QString& question,
                                       const std::vector<RecordedTopic>& topics)
{
    QDialog dialog(parent);
    auto* list = new QTreeWidget;
    list->setObjectName("topics");
    list->setHeaderLabels({QDialog::tr("Topic"), QDialog::tr("Messages"), QDialog::tr("Type")});
    list->setRootIsDecorated(false);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->setMinimumWidth(80 * list->fontMetrics().averageCharWidth());
    for (const RecordedTopic& topic : topics) {
        auto* item =
            new QTreeWidgetItem(list, {qt(topic.name), qt(countText(topic.messages)), qt(topic.type)});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    list->setCurrentItem(list->topLevelItem(0));
    QObject::connect(list, &QTreeWidget::itemDoubleClicked, &dialog, &QDialog::accept);
    if (!ask(dialog, QDialog::tr("Choose a topic"), question, list) || !list->currentItem())
        return std::nullopt;
    return topics[list->indexOfTopLevelItem(list->currentItem())].name;
}

} // namespace

std::optional<std::string> askForCloudTopic(QWidget* parent, const std::vector<RecordedTopic>& topics)
{
    return askForTopic(parent, QDialog::tr("Which of the recording's clouds do you want to see?"), topics);
}

std::optional<std::string> askForPoseTopic(QWidget* parent, const std::vector<RecordedTopic>& topics)
{
    return askForTopic(parent, QDialog::tr("Which topic is to give the clouds their poses?"), topics);
}

} // namespace rangeloom
