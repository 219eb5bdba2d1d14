#include "core/Simd.h"

namespace rangeloom {

Isa bestIsa()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? Isa::Avx512 : Isa::Avx2;
    }
#endif
    return Isa::Baseline;
}

const char* isaName(Isa isa)
{
    return isa == Isa::Avx512 ? "AVX-512" : isa == Isa::Avx2 ? "AVX2" : "no AVX2";
}

std::atomic<Isa>& activeIsa()
{
    static std::atomic<Isa> isa = bestIsa();
    return isa;
}

} // namespace rangeloom
