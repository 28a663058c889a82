/* The processor says which vector instructions it has, and the compiler's runtime asks it once. */
#include "base/machine.h"

simgraph_instructions sg_machine_instructions(void)
{
#if SG_X86
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (avx2) return avx512 ? SIMGRAPH_INSTRUCTIONS_AVX512 : SIMGRAPH_INSTRUCTIONS_AVX2;
#endif
    return SIMGRAPH_INSTRUCTIONS_PORTABLE;
}
