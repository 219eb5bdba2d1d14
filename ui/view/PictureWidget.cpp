#include "ui/view/PictureWidget.h"

#include "ui/Theme.h"

#include <QEvent>
#include <QFile>
#include <QOpenGLShaderProgram>
#include <QOpenGLTimerQuery>
#include <QOpenGLVertexArrayObject>
#include <QPainter>

namespace rangeloom {
namespace {

QByteArray shaderSource(const QString& name)
{
    QFile file(":/shaders/" + name);
    return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

struct PictureWidget::Resources {
    QOpenGLShaderProgram program;
    QOpenGLVertexArrayObject noVertices;
    QOpenGLTimerQuery timer;
    bool timerIsOut = false;
    GLuint texels = 0;
    std::array<GLuint, settings::colormap.names.size()> colormaps{};
};

PictureWidget::PictureWidget(QString shader) : m_shader(std::move(shader))
{
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    // Each draw collects the time of the one before, and this that of the last.
    m_afterLastDraw.setSingleShot(true);
    m_afterLastDraw.setInterval(200);
    connect(&m_afterLastDraw, &QTimer::timeout, this, [this] {
        if (!m_gl)
            return;
        makeCurrent();
        collectDrawTime();
        doneCurrent();
    });
}

PictureWidget::~PictureWidget()
{
    releaseResources();
}

void PictureWidget::releaseResources()
{
    if (!m_gl)
        return;
    disconnect(context(), nullptr, this, nullptr);
    makeCurrent();
    glDeleteTextures(1, &m_gl->texels);
    glDeleteTextures(GLsizei(m_gl->colormaps.size()), m_gl->colormaps.data());
    m_gl.reset();
    doneCurrent();
}

void PictureWidget::initializeGL()
{
    initializeOpenGLFunctions();
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &PictureWidget::releaseResources);
    m_gl = std::make_unique<Resources>();
    m_gl->program.addShaderFromSourceCode(QOpenGLShader::Vertex, shaderSource("screen.vert"));
    m_gl->program.addShaderFromSourceCode(QOpenGLShader::Fragment,
                                          shaderSource("picture.glsl") + shaderSource(m_shader));
    if (!m_gl->program.link())
        emit failed(tr("OpenGL could not build a shader: %1").arg(m_gl->program.log()));
    m_gl->noVertices.create();
    m_gl->timer.create();
    glGenTextures(1, &m_gl->texels);
    glGenTextures(GLsizei(m_gl->colormaps.size()), m_gl->colormaps.data());
    for (size_t i = 0; i < m_gl->colormaps.size(); ++i) {
        const ColourTable& table = screenColours(Colormap(i));
        glBindTexture(GL_TEXTURE_2D, m_gl->colormaps[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, GLsizei(table.size()), 1, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                     table.data());
    }
}

void PictureWidget::showPicture(const Picture& picture)
{
    m_picture = picture;
    update();
}

void PictureWidget::showOutline(const QPolygonF& corners)
{
    if (std::exchange(m_outline, corners) != corners)
        update();
}

// The widget's own size stays the same on another screen, so no resize tells of it.
void PictureWidget::followScale()
{
    if (std::exchange(m_scale, devicePixelRatioF()) != devicePixelRatioF())
        emit scaleChanged();
}

bool PictureWidget::event(QEvent* event)
{
    const bool handled = QOpenGLWidget::event(event);
    if (event->type() == QEvent::ScreenChangeInternal || event->type() == QEvent::Paint)
        followScale();
    if (event->type() == QEvent::Leave)
        emit hovered(std::nullopt);
    return handled;
}

void PictureWidget::collectDrawTime()
{
    if (m_gl->timerIsOut && m_gl->timer.isResultAvailable()) {
        m_gl->timerIsOut = false;
        emit drawTimed(1e-6 * double(m_gl->timer.waitForResult()));
    }
}

void PictureWidget::paintGL()
{
    collectDrawTime();
    m_afterLastDraw.start();
    glClearColor(theme::base.redF(), theme::base.greenF(), theme::base.blueF(), 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (m_picture.width == 0)
        return;

    const bool timing = m_gl->timer.isCreated() && !std::exchange(m_gl->timerIsOut, true);
    if (timing)
        m_gl->timer.begin();
    glDisable(GL_BLEND);
    m_gl->program.bind();
    m_gl->noVertices.bind();
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_BUFFER, m_gl->texels);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI,
                m_picture.buffer); // attaching again shows this context the worker's writes
    m_gl->program.setUniformValue("texels", 1);
    glUniform2i(m_gl->program.uniformLocation("size"), m_picture.width, m_picture.height);
    glActiveTexture(GL_TEXTURE0);
    drawPictures(m_gl->program);
    m_gl->noVertices.release();
    m_gl->program.release();
    if (timing)
        m_gl->timer.end();
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    glDeleteSync(static_cast<GLsync>(m_picture.drawn->exchange(fence)));

    if (!hasOverlay() && m_outline.isEmpty())
        return;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    drawOverlay(painter);
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(QColor(selectedColour), 1)}) {
        painter.setPen(pen);
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(m_outline);
    }
}

void PictureWidget::drawArea(const QRect& area, const Shading& shading)
{
    const auto physical = [&](int logical) { return int(std::lround(logical * devicePixelRatioF())); };
    glViewport(physical(area.x()), physical(height() - area.y() - area.height()), physical(area.width()),
               physical(area.height()));
    glBindTexture(GL_TEXTURE_2D, m_gl->colormaps[size_t(shading.colouring.colormap)]);
    std::array<float, ColourScale::steps + 1> scale{};
    std::ranges::copy(shading.colouring.scale.shifted(-shading.bias).values, scale.begin());
    m_gl->program.setUniformValueArray("scale", scale.data(), int(scale.size()), 1);
    glUniform1ui(m_gl->program.uniformLocation("highlightedValue"),
                 literalColour | shading.highlighted.value_or(0));
    m_gl->program.setUniformValue("otherBrightness", shading.highlighted ? dimmedBrightness : 1.f);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

} // namespace rangeloom
