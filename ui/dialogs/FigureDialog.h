// Asks what a figure is to show, beside a preview of it.
#pragma once

#include "pipeline/live/FigureOptions.h"
#include "ui/Session.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QPushButton;

namespace rangeloom {

class FigureDialog : public QDialog {
    Q_OBJECT
public:
    FigureDialog(QWidget* parent, Session& session, FigureOptions initial);

    FigureOptions options() const;

signals:
    void copyChosen();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QWidget* makeControls();
    void preview();
    void showPreview(const QImage& figure);

    Session& m_session;
    FigureOptions m_initial;
    QComboBox *m_views, *m_background;
    QDoubleSpinBox *m_width, *m_height, *m_pointSize;
    std::map<Decoration, QCheckBox*> m_decorations;
    QLabel* m_preview;
    QPushButton* m_save = nullptr;
};

} // namespace rangeloom
