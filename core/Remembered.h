// The answer to the last question.
#pragma once

#include <optional>
#include <utility>

namespace rangeloom {

template <class Question, class Answer>
class Remembered {
public:
    template <class Work>
    const Answer& operator()(const Question& question, const Work& work)
    {
        if (!m_last || !(m_last->first == question))
            m_last.emplace(question, work());
        return m_last->second;
    }

private:
    std::optional<std::pair<Question, Answer>> m_last;
};

} // namespace rangeloom
