/* "%.12g", many times faster than printf and with the same bytes.
 *
 * The digits of x are round(x 10^(11 - e)), where e = floor(log10 x). In doubles that product
 * suffers three roundings at most, so it is within 3 × 2^-53 × 10^12 < 0.0004 of the truth. It
 * therefore rounds to the right integer unless it lies that close to a half, and printf takes those
 * few cases, with the numbers that are very large, very small or not finite. */
#include "output/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 12 };

static const uint64_t ASCII_ZEROS = 0x3030303030303030;

/* 10^power, for a power from 0 to 111. The small factors are exact. */
static double power_of_ten(int power)
{
    static const double small[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double large[] = {1e0, 1e16, 1e32, 1e48, 1e64, 1e80, 1e96};
    return small[power & 15] * large[power >> 4];
}

/* The eight digits of high × 10^4 + low, one to a byte, the first in the lowest. Each step splits
 * every lane of the word in two, dividing by 100 or 10 with a multiplication and a shift. */
static uint64_t eight_digits(uint64_t high, uint64_t low)
{
    uint64_t fours = high | low << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

/* Writes the 12 digits of a number, and 4 zeros. Returns their count without trailing zeros. */
static size_t write_digits(char *text, uint64_t number)
{
    uint64_t first = number / 100000000;
    uint64_t first_two = number / 10000;
    uint64_t head = eight_digits(first, first_two - first * 10000);
    uint64_t tail = eight_digits(number - first_two * 10000, 0);
    uint64_t words[] = {head | ASCII_ZEROS, tail | ASCII_ZEROS}; /* little-endian, as the library */
    memcpy(text, words, sizeof words);
    return (tail ? 16U : 8U) - (size_t)__builtin_clzll(tail ? tail : head) / 8;
}

/* Writes the digits with a point after the first `whole` of them, if any follow. */
static size_t write_with_point(char *text, uint64_t number, size_t whole)
{
    size_t count = write_digits(text, number);
    if (count <= whole) return whole;
    memmove(text + whole + 1, text + whole, DIGITS);
    text[whole] = '.';
    return count + 1;
}

/* Writes number × 10^(exponent - 11), for a number of exactly 12 digits. */
static size_t write_decimal(char *text, uint64_t number, int exponent)
{
    if (exponent >= 0) return write_with_point(text, number, (size_t)exponent + 1);
    if (exponent >= -4) {
        static const char leading[8] = "0.000";
        size_t start = (size_t)(1 - exponent);
        memcpy(text, leading, sizeof leading);
        return start + write_digits(text + start, number);
    }
    size_t length = write_with_point(text, number, 1);
    const char suffix[] = {'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)};
    memcpy(text + length, suffix, sizeof suffix);
    return length + sizeof suffix;
}

/* The same as format_number for a value that is not negative, or 0 if printf must decide. */
static size_t write_magnitude(char *text, double value)
{
    if (value == 0) {
        *text = '0';
        return 1;
    }
    if (!(value >= 1e-98 && value < 999999999999.0)) return 0;

    /* With 2^b <= x < 2^(b+1), e is floor(b log10 2) or one more; 1233 / 2^12 is near enough. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (((int)(bits >> 52) - 1023 + 4096) * 1233 >> 12) - 1233;
    exponent += value * power_of_ten(DIGITS - 1 - exponent) >= 1e12;
    double scaled = value * power_of_ten(DIGITS - 1 - exponent);

    int64_t number = (int64_t)(scaled + 0.5);
    if (fabs(scaled - (double)number) > 0.4995 || scaled < 1e11 - 0.01) return 0;
    if (number == 1000000000000) return write_decimal(text, 100000000000, exponent + 1);
    return write_decimal(text, (uint64_t)number, exponent);
}

size_t format_number(char *text, double value)
{
    size_t sign = signbit(value) ? 1 : 0;
    *text = '-';
    size_t length = write_magnitude(text + sign, fabs(value));
    return length ? sign + length : (size_t)snprintf(text, NUMBER_ROOM, "%.12g", value);
}
