/* The processor's vector instructions. Its cores and memory are in platform/platform.h. */
#ifndef SG_BASE_MACHINE_H
#define SG_BASE_MACHINE_H

#include "platform/platform.h"

#include <simgraph/context.h>

/* Vector code is a function with one of these attributes, inside `#if SG_X86`, chosen by the
 * context's `instructions`. The build never fuses a multiply and an add on its own, so that every
 * variant rounds alike. */
#if defined(__x86_64__)
#define SG_X86 1
#define SG_AVX2 __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define SG_AVX512 \
    __attribute__((target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq")))
/* Picks NAME_portable, NAME_avx2 or NAME_avx512. */
#define SG_VARIANT(instructions, name) \
    ((instructions) == SIMGRAPH_INSTRUCTIONS_AVX512 ? name##_avx512 \
     : (instructions) == SIMGRAPH_INSTRUCTIONS_AVX2 ? name##_avx2 \
                                                    : name##_portable)
#else
#define SG_X86 0
#define SG_AVX2
#define SG_VARIANT(instructions, name) ((void)(instructions), name##_portable)
#endif

simgraph_instructions sg_machine_instructions(void);

#endif
