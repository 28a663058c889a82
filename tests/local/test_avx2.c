/* The AVX2 code of local rankings. */
#include "local/large.h"

int main(void)
{
    return test_vector_path(SIMGRAPH_INSTRUCTIONS_AVX2);
}
