// The controls of the clip: a slab between two heights, or a box.
#include "ui/Widgets.h"
#include "ui/tools/SpanSlider.h"
#include "ui/tools/ToolPanels.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPushButton>
#include <QRadioButton>

namespace rangeloom {
namespace {

// Along one axis. An end that lies at the cloud's own, or beyond it, is open.
class ClipSpan : public QWidget {
public:
    using Edited = std::function<void(double low, double high, Editor::Step step)>;

    ClipSpan(const QString& axis, const Edited& edited)
    {
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setVerticalSpacing(0);
        grid->addWidget(plainLabel(axis), 0, 0);
        for (int end = 0; end < 2; ++end) {
            m_boxes[end] = spinBox(
                {"", "", "",
                 end == 0 ? "The lowest that is kept, in metres" : "The highest that is kept, in metres",
                 -limits::distanceM, limits::distanceM, 0, 3});
            m_boxes[end]->setObjectName(axis + (end == 0 ? " from" : " to"));
            grid->addWidget(m_boxes[end], 0, 1 + end);
            grid->setColumnStretch(1 + end, 1);
            connect(m_boxes[end], &QDoubleSpinBox::valueChanged, this,
                    [=, this](double value) { moveEnd(end, value, edited, Editor::Step::New); });
        }
        m_slider->setObjectName(axis + " span");
        grid->addWidget(m_slider, 1, 1, 1, 2);
        connect(m_slider, &SpanSlider::dragged, this, [=, this](int end, double share, bool starts) {
            moveEnd(end, std::round(stepsPerM * std::lerp(m_whole[0], m_whole[1], share)) / stepsPerM, edited,
                    starts ? Editor::Step::New : Editor::Step::Continued);
        });
    }

    void showSpan(double low, double high, double wholeLow, double wholeHigh)
    {
        m_whole = {std::floor(stepsPerM * wholeLow) / stepsPerM,
                   std::ceil(stepsPerM * wholeHigh) / stepsPerM};
        m_ends = {low, high};
        std::array<double, 2> shares{};
        for (int end = 0; end < 2; ++end) {
            const double shown = std::isfinite(m_ends[end]) ? m_ends[end] : m_whole[end];
            showValue(m_boxes[end], shown);
            shares[end] = m_whole[1] > m_whole[0] ? (shown - m_whole[0]) / (m_whole[1] - m_whole[0]) : end;
        }
        m_slider->showShares(shares);
    }

private:
    static constexpr double stepsPerM = 1000;

    // An end pushes the other one along.
    void moveEnd(int end, double value, const Edited& edited, Editor::Step step) const
    {
        if (end == 0)
            edited(value <= m_whole[0] ? -ClipBox::open : value, std::max(value, m_ends[1]), step);
        else
            edited(std::min(value, m_ends[0]), value >= m_whole[1] ? ClipBox::open : value, step);
    }

    std::array<QDoubleSpinBox*, 2> m_boxes{};
    SpanSlider* m_slider = new SpanSlider;
    std::array<double, 2> m_ends{}, m_whole{};
};

void setSpan(Edits& edits, int axis, double low, double high)
{
    const ClipBox before = edits.clip.value_or(ClipBox());
    glm::dvec3 from = toGlm(before.low), to = toGlm(before.high);
    from[axis] = low;
    to[axis] = high;
    const ClipBox box{from, to};
    edits.clip = box == ClipBox() ? std::nullopt : std::optional(box);
}

bool hasSides(const ClipBox& box)
{
    return std::isfinite(box.low.x) || std::isfinite(box.high.x) || std::isfinite(box.low.y) ||
           std::isfinite(box.high.y);
}

} // namespace

QWidget* makeClipPanel(const ToolParts& parts)
{
    auto* panel = new QWidget;
    Editor* editor = &parts.editor;
    auto *slab = new QRadioButton(Tools::tr("Height slab")), *box = new QRadioButton(Tools::tr("Box"));
    box->setObjectName("Box");
    slab->setChecked(true);
    QFormLayout* form = makeForm(panel);
    form->addRow(sideBySide({slab, box}));
    std::array<ClipSpan*, 3> spans{};
    for (const int axis : {2, 0, 1}) {
        spans[axis] = new ClipSpan(QString("xyz"[axis]), [=](double low, double high, Editor::Step step) {
            editor->edit(
                Tools::tr("clipping"), [&](Edits& edits) { setSpan(edits, axis, low, high); }, step);
        });
        form->addRow(spans[axis]);
    }
    auto* follows = new QCheckBox(Tools::tr("The range image follows"));
    follows->setObjectName("clip the image");
    QWidget* uses = sideBySide(
        {button(
             Tools::tr("Reset"), Tools::tr("Show the whole cloud again"),
             [=] { editor->edit(Tools::tr("removing the clip"), [](Edits& edits) { edits.clip.reset(); }); }),
         button(Tools::tr("Copy"), Tools::tr("As an option for project, merge, clean and render"),
                [parts] { parts.exports.copyClip(); }),
         button(Tools::tr("Save…"), Tools::tr("Write the points within it, with their fields"),
                [parts] { parts.exports.savePoints(ChosenPoints::InClipBox); })});
    uses->findChild<QPushButton*>("Copy")->setObjectName("copy clip");
    uses->findChild<QPushButton*>("Save…")->setObjectName("save clip");
    form->addRow(follows);
    form->addRow(uses);

    const auto show = [=] {
        const Edits& edits = editor->edits();
        const ClipBox clip = edits.clip.value_or(ClipBox());
        const Box& bounds = parts.session.frame().value().bounds;
        if (hasSides(clip))
            box->setChecked(true);
        for (int axis = 0; axis < 3; ++axis) {
            spans[axis]->showSpan(toGlm(clip.low)[axis], toGlm(clip.high)[axis], bounds.low[axis],
                                  bounds.high[axis]);
            spans[axis]->setVisible(axis == 2 || box->isChecked());
        }
        follows->setChecked(edits.clipsImage);
        uses->setEnabled(edits.clip.has_value());
    };
    whenChanged(parts, panel, show);
    QObject::connect(box, &QRadioButton::clicked, panel, show);
    QObject::connect(slab, &QRadioButton::clicked, panel, [=] {
        editor->edit(Tools::tr("clipping by height alone"), [](Edits& edits) {
            for (const int axis : {0, 1})
                setSpan(edits, axis, -ClipBox::open, ClipBox::open);
        });
        show();
    });
    QObject::connect(follows, &QCheckBox::clicked, panel, [=](bool on) {
        editor->edit(Tools::tr("clipping the range image"), [=](Edits& edits) { edits.clipsImage = on; });
    });
    return panel;
}

} // namespace rangeloom
