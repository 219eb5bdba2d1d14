// Runs a loop with the widest vector instructions that this CPU has, in a binary built for any x86-64.
#pragma once

#include <atomic>

namespace rangeloom {

enum class Isa { Baseline, Avx2, Avx512 };

Isa bestIsa();
const char* isaName(Isa isa);

// Starts as bestIsa(). Tests lower it to compare the instruction sets.
std::atomic<Isa>& activeIsa();

#ifdef __x86_64__
namespace detail {

// `flatten` inlines all that the loop calls, which compiles it again for the named instructions.
template <class Loop>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] void withAvx2(const Loop& loop)
{
    loop();
}

template <class Loop>
[[gnu::target("avx2,fma,bmi2,avx512f,avx512vl,avx512dq,avx512bw"), gnu::flatten]] void
withAvx512(const Loop& loop)
{
    loop();
}

} // namespace detail
#endif

template <class Loop>
void vectorised(const Loop& loop)
{
#ifdef __x86_64__
    const Isa isa = activeIsa();
    if (isa == Isa::Avx512)
        return detail::withAvx512(loop);
    if (isa == Isa::Avx2)
        return detail::withAvx2(loop);
#endif
    loop();
}

} // namespace rangeloom
