// File > Open again with: the window's form of ScanOptions.
#include "io/poses/PoseFile.h"
#include "pipeline/scans/OpenStored.h"
#include "ui/Menus.h"
#include "ui/Text.h"
#include "ui/dialogs/Choosers.h"
#include "ui/dialogs/PoseDialogs.h"
#include "ui/dialogs/TopicDialog.h"

#include <QMainWindow>
#include <QMenu>

namespace rangeloom {

void Menus::addReadingMenu(QMenu* parent)
{
    QWidget* window = &m_parts.window;
    Opener* opener = &m_parts.opener;
    QMenu* menu = parent->addMenu(tr("Open &again with"));
    connect(parent, &QMenu::aboutToShow, this, [=] { menu->setEnabled(opener->canReopen()); });
    QMenu* layouts = menu->addMenu(tr("Floats a point"));
    for (int floats = int(settings::binFloats.min); floats <= int(settings::binFloats.max); ++floats)
        add(layouts, tr("%1 floats a point").arg(floats), {},
            [=] { opener->reopen([=](Source& s) { s.options.reading.binFloats = floats; }); });
    QAction* topic = add(menu, tr("Another topic…"), {}, [=] {
        if (const auto name =
                askForCloudTopic(window, opener->last().topicsWith(&RecordedTopic::holdsClouds)))
            opener->reopen([&](Source& s) { s.options.reading.topic = *name; });
    });
    QAction* poseTopic = add(menu, tr("The poses of a topic…"), {}, [=] {
        if (const auto name = askForPoseTopic(window, opener->last().topicsWith(&RecordedTopic::holdsPoses)))
            opener->reopen([&](Source& s) { s.options.poses = *name; });
    });
    QAction* joined = add(menu, tr("Its scans as one cloud"), {},
                          [=] { opener->reopen([](Source& s) { s.joinsScans = !s.joinsScans; }); });
    joined->setCheckable(true);
    connect(menu, &QMenu::aboutToShow, this, [=] {
        const Source& source = opener->last();
        topic->setEnabled(source.topicsWith(&RecordedTopic::holdsClouds).size() > 1);
        poseTopic->setEnabled(!source.topicsWith(&RecordedTopic::holdsPoses).empty());
        joined->setEnabled(source.topics.empty() && holdsScans(source.path));
        joined->setChecked(source.joinsScans);
    });
    menu->addSeparator();
    add(menu, tr("A label file…"), {}, [=] {
        if (const Path path = chooseFile(window, tr("Labels"), tr("SemanticKITTI labels (*.label)"));
            !path.empty())
            opener->relabel([&](Source& s) { s.options.reading.labels = path; });
    });
    add(menu, tr("Predictions, to compare with the labels…"), {}, [this] { openPredictions(); });
    add(menu, tr("The classes of a YAML…"), {}, [=] {
        if (const Path path =
                chooseFile(window, tr("Classes"), tr("Names, colours and classes (*.yaml *.yml)"));
            !path.empty())
            opener->relabel([&](Source& s) { s.labelMap = path; });
    });
    menu->addSeparator();
    add(menu, tr("A pose file…"), {}, [=] {
        if (const Path path = chooseFile(window, tr("Poses"), nameFilter(tr("Poses"), poseFormats()));
            !path.empty())
            opener->reopen([&](Source& s) { s.options.poses = path; });
    });
    for (const PoseFrame frame : {PoseFrame::Camera, PoseFrame::Lidar})
        add(menu, tr("Poses of the %1").arg(settings::poseFrame.nameOf(frame)), {}, [=] {
            opener->reopen([=](Source& s) { s.options.poseFrame = frame, s.options.extrinsic.reset(); });
        });
    add(menu, tr("The LiDAR's place on the body…"), {}, [=] {
        if (const std::optional<Pose> place = askForExtrinsic(window))
            opener->reopen(
                [&](Source& s) { s.options.extrinsic = place, s.options.poseFrame = PoseFrame::Auto; });
    });
    add(menu, tr("Poses taken on trust"), {},
        [=] { opener->reopen([](Source& s) { s.options.trustPoses = true; }); });
    add(menu, tr("Sweeps corrected for motion"), {},
        [=] { opener->reopen([](Source& s) { s.options.deskew = true; }); });
    add(menu, tr("The carrier's points dropped…"), {}, [=] {
        if (const std::optional<CarrierBox> box = askForCarrier(window))
            opener->reopen([&](Source& s) { s.options.carrier = box; });
    });
}

} // namespace rangeloom
