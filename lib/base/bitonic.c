/* Batcher's bitonic sort, on a table of four columns whose rows are vectors. The order runs down
 * one column after another, so that all but three stages compare whole rows.
 *
 * Processors have a vector minimum of doubles, but seldom of 64-bit integers. So each number is
 * taken as the bits of a positive, normal double, which are in the same order. */
#include "base/bitonic.h"

#include "base/machine.h"

#include <string.h>

enum { COLUMNS = 4, GROUP = 8 }; /* a group of rows stays in registers for several stages */

#define LEAST_NORMAL ((uint64_t)1 << 52)

typedef double row __attribute__((vector_size(COLUMNS * sizeof(double))));

/* Leaves the lower of each column in `low`. */
SG_INLINE void exchange(row *low, row *high)
{
    row a = *low;
    row b = *high;
    row lower;
    row higher;
#pragma omp simd
    for (int column = 0; column < COLUMNS; column++) {
        lower[column] = a[column] < b[column] ? a[column] : b[column];
        higher[column] = a[column] > b[column] ? a[column] : b[column];
    }
    *low = lower;
    *high = higher;
}

/* One stage: within each run of rows, row i meets row i ^ pattern. */
SG_INLINE void group_stage(row *group, size_t pattern)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < GROUP; i++)
        if (i < (i ^ pattern)) exchange(&group[i], &group[i ^ pattern]);
}

/* Sorts each column of each group of rows: from any order, or else from a bitonic one. */
SG_INLINE void sort_groups(row *rows, size_t count, bool bitonic)
{
    for (row *start = rows; start < rows + count; start += GROUP) {
        row group[GROUP];
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            group[i] = start[i];
        if (!bitonic) {
            group_stage(group, 1);
            group_stage(group, 3);
            group_stage(group, 1);
        }
        group_stage(group, bitonic ? 4 : 7);
        group_stage(group, 2);
        group_stage(group, 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUP; i++)
            start[i] = group[i];
    }
}

/* Sorts runs of rows that are bitonic. */
SG_INLINE void finish_merge(row *rows, size_t count, size_t run)
{
    for (size_t gap = run / 2; gap >= GROUP; gap /= 2)
        for (row *start = rows; start < rows + count; start += 2 * gap)
            for (row *part = start; part < start + gap; part += GROUP)
#pragma GCC unroll 8
                for (size_t i = 0; i < GROUP; i++)
                    exchange(&part[i], &part[i + gap]);
    sort_groups(rows, count, true);
}

/* Column c of one row meets column c ^ pattern of another, or of the same; the pattern is 1 or 3.
 */
SG_INLINE void exchange_across(row *first, row *second, int pattern)
{
    row low = *first;
    row b = *second;
    row high = {b[pattern], b[1 ^ pattern], b[2 ^ pattern], b[3 ^ pattern]};
    exchange(&low, &high);
    if (pattern == 1) {
        *first = (row){low[0], high[1], low[2], high[3]};
        *second = (row){low[1], high[0], low[3], high[2]};
    } else {
        *first = (row){low[0], low[1], high[2], high[3]};
        *second = (row){low[3], low[2], high[1], high[0]};
    }
}

SG_INLINE void sort_table(row *rows, size_t count)
{
    sort_groups(rows, count, false);
    for (size_t run = 2 * (size_t)GROUP; run <= count; run *= 2) {
        for (row *start = rows; start < rows + count; start += run)
#pragma GCC unroll 8
            for (size_t i = 0; i < run / 2; i++)
                exchange(&start[i], &start[run - 1 - i]);
        finish_merge(rows, count, run / 2);
    }
    for (size_t i = 0; i < count / 2; i++)
        exchange_across(&rows[i], &rows[count - 1 - i], 1);
    finish_merge(rows, count, count);
    for (size_t i = 0; i < count / 2; i++) {
        exchange_across(&rows[i], &rows[count - 1 - i], 3);
        exchange_across(&rows[i], &rows[i], 1);
        exchange_across(&rows[count - 1 - i], &rows[count - 1 - i], 1);
    }
    finish_merge(rows, count, count);
}

SG_INLINE void sort(uint64_t *numbers, size_t count)
{
    union {
        row rows[SG_BITONIC_MOST / COLUMNS];
        uint64_t bits[SG_BITONIC_MOST];
    } table;
    size_t rows = GROUP;
    while (rows * COLUMNS < count)
        rows *= 2;
#pragma omp simd
    for (int64_t i = 0; i < (int64_t)(rows * COLUMNS); i++) {
        uint64_t number = numbers[i];
        table.bits[i] =
            LEAST_NORMAL + (i < (int64_t)count ? number : (uint64_t)1 << SG_BITONIC_BITS);
    }
    sort_table(table.rows, rows);
    for (size_t i = 0; i < rows; i++)
        for (size_t column = 0; column < COLUMNS; column++)
            numbers[column * rows + i] = table.bits[i * COLUMNS + column] - LEAST_NORMAL;
}

__attribute__((noinline)) static void sort_portable(uint64_t *numbers, size_t count)
{
    sort(numbers, count);
}

SG_AVX2 static void sort_avx2(uint64_t *numbers, size_t count)
{
    sort(numbers, count);
}

void sg_bitonic_sort(simgraph_instructions instructions, uint64_t *numbers, size_t count)
{
    (instructions ? sort_avx2 : sort_portable)(numbers, count);
}
