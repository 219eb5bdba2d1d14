#include "tests/support/Program.h"

#include <QCoreApplication>
#include <QJsonDocument>

#include <csignal>

namespace rangeloom::test {

QJsonObject Outcome::json() const
{
    const QJsonDocument document = QJsonDocument::fromJson(out.toUtf8());
    if (status != 0 || !document.isObject())
        fail("expected one JSON object, but the status is {}: {} {}", status, out.toStdString(),
             err.toStdString());
    return document.object();
}

Program::Program(const std::vector<std::string>& arguments, const std::function<void()>& prepare,
                 const QMap<QString, QString>& variables)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    for (auto variable = variables.begin(); variable != variables.end(); ++variable)
        environment.insert(variable.key(), variable.value());
    m_process.setProcessEnvironment(environment);
    if (prepare)
        m_process.setChildProcessModifier(prepare);
    QStringList list;
    for (const std::string& argument : arguments)
        list << QString::fromStdString(argument);
    m_process.start(QCoreApplication::applicationDirPath() + "/rangeloom", list);
    if (!m_process.waitForStarted())
        fail("the program did not start: {}", m_process.errorString().toStdString());
}

void Program::signal(int number) const
{
    if (m_process.processId() > 0)
        kill(pid_t(m_process.processId()), number);
}

Outcome Program::wait()
{
    m_process.waitForFinished(600'000);
    const bool exited =
        m_process.state() == QProcess::NotRunning && m_process.exitStatus() == QProcess::NormalExit;
    const QString death =
        exited
            ? ""
            : QString("signal %1 ended: %2").arg(m_process.exitCode()).arg(m_process.arguments().join(' '));
    return {exited ? m_process.exitCode() : -1, m_process.readAllStandardOutput(),
            m_process.readAllStandardError() + death};
}

} // namespace rangeloom::test
