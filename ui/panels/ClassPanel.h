// The legend of a labelled cloud, which hides and shows classes. With predictions, it has each one's IoU, and
// shows its errors.
#pragma once

#include "ui/Editor.h"
#include "ui/Widgets.h"

class QTreeWidget;
class QTreeWidgetItem;

namespace rangeloom {

class ClassPanel : public QWidget {
    Q_OBJECT
public:
    ClassPanel(Session& session, Editor& editor);

signals:
    void predictionsChosen();

private:
    void showDocument(const Document& document);
    void addRow(const Classes& classes, const ClassIou& each);
    void showRequest();
    void colourBy(const std::string& channel, std::optional<int> examinedClass);
    void takeTicks();

    Session& m_session;
    Editor& m_editor;
    QTreeWidget* m_table;
    QWidget* m_channels;
    QPushButton *m_worst, *m_load;
    QLabel* m_summary;
    bool m_clickTicked = false; // such a click does not also choose the class
};

} // namespace rangeloom
