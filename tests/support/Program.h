// Runs the real program, with no display.
#pragma once

#include "core/Error.h"

#include <QJsonObject>
#include <QMap>
#include <QProcess>

#include <vector>

namespace rangeloom::test {

struct Outcome {
    int status; // -1 after a crash
    QString out, err;

    QJsonObject json() const;
};

class Program {
public:
    // `prepare` runs in the child before the program does, to set limits.
    explicit Program(const std::vector<std::string>& arguments, const std::function<void()>& prepare = {},
                     const QMap<QString, QString>& variables = {});
    void signal(int number) const;
    Outcome wait();

private:
    QProcess m_process;
};

inline Outcome runProgram(const std::vector<std::string>& arguments,
                          const std::function<void()>& prepare = {})
{
    return Program(arguments, prepare).wait();
}

} // namespace rangeloom::test

// Fails unless the program ends with this status, and its standard error holds the text.
#define VERIFY_ENDS(outcome, expectedStatus, text)                                                           \
    do {                                                                                                     \
        const rangeloom::test::Outcome& ended = (outcome);                                                   \
        QVERIFY2(ended.status == (expectedStatus) && ended.err.contains(text),                               \
                 qPrintable(QString::number(ended.status) + ": " + ended.err));                              \
    } while (false)
