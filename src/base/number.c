// The digits are chosen as in Giulietti's Schubfach, but from exact products instead of a table
// of rounded powers. Between 1e-11 and 1e16 a product is one multiplication.
#include "base/number.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

__extension__ typedef unsigned __int128 uint128;

enum {
    FIVES_IN_A_WORD = 27, // 5^27 < 2^64
    MOST_WORDS = 16,      // 2^56 5^324 and 2^56 2^679 both fit
    MOST_DIGITS = 20,
};

// digits * 10^exponent
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

static uint64_t power_of_five(int n) {
    static const uint64_t low[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t high[] = {1, 390625, 152587890625, 59604644775390625};
    return low[n % 8] * high[n / 8];
}

// Each of the next three rounds down and then sets the last bit if anything was dropped, which
// keeps every comparison with an even number exact.

// n 5^fives / 2^twos
static uint64_t times_fives(uint64_t n, int fives, int twos) {
    uint64_t words[MOST_WORDS] = {n};
    for (int count = 1; fives > 0; fives -= FIVES_IN_A_WORD, count++) {
        uint64_t factor = power_of_five(fives < FIVES_IN_A_WORD ? fives : FIVES_IN_A_WORD);
        uint128 carry = 0;
        for (int i = 0; i <= count; i++, carry >>= 64) {
            carry += (uint128)words[i] * factor;
            words[i] = (uint64_t)carry;
        }
    }
    // The product has no more factors of two than n.
    uint128 top = (uint128)words[twos / 64 + 1] << 64 | words[twos / 64];
    return (uint64_t)(top >> twos % 64) | (__builtin_ctzll(n) < twos);
}

// n 2^twos / 5^fives
static uint64_t over_fives(uint64_t n, int fives, int twos) {
    uint64_t words[MOST_WORDS] = {0};
    uint128 top = (uint128)n << twos % 64;
    words[twos / 64] = (uint64_t)top;
    words[twos / 64 + 1] = (uint64_t)(top >> 64);
    bool dropped = false;
    for (; fives > 0; fives -= FIVES_IN_A_WORD) {
        uint64_t divisor = power_of_five(fives < FIVES_IN_A_WORD ? fives : FIVES_IN_A_WORD);
        uint128 rest = 0;
        for (int i = twos / 64 + 1; i >= 0; i--) {
            rest = rest << 64 | words[i];
            words[i] = (uint64_t)(rest / divisor);
            rest -= (uint128)words[i] * divisor;
        }
        dropped |= rest != 0;
    }
    return words[0] | dropped;
}

// n 2^twos / 10^tens
static inline uint64_t scaled(uint64_t n, int twos, int tens) {
    if (tens > 0) {
        return over_fives(n, tens, twos - tens);
    }
    if (twos > tens) {
        return n * power_of_five(-tens) << (twos - tens);
    }
    if (-tens > FIVES_IN_A_WORD) {
        return times_fives(n, -tens, tens - twos);
    }
    uint128 product = (uint128)n * power_of_five(-tens);
    return (uint64_t)(product >> (tens - twos)) | (__builtin_ctzll(n) < tens - twos);
}

// The unit 10^tens is the largest that fits in the interval of numbers that read back as `value`.
// That interval then holds at most one multiple of ten units, and one or both whole neighbours.
static decimal shortest_decimal(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t fraction = bits & ((1ULL << 52) - 1);
    int biased = (int)(bits >> 52);
    uint64_t mantissa = biased ? fraction | 1ULL << 52 : fraction;
    int twos = (biased ? biased : 1) - 1075;
    bool lopsided = fraction == 0 && biased > 1; // the next double down is half as far
    // floor(log10(2^twos)), or of three quarters of that
    int tens = (twos * 1262611 - (lopsided ? 524031 : 0)) >> 22;

    // In quarter units. A tie reads back as the even mantissa, so an odd one leaves out the ends.
    uint64_t middle = scaled(4 * mantissa, twos, tens);
    uint64_t low = scaled(4 * mantissa - (lopsided ? 1 : 2), twos, tens) + (mantissa & 1);
    uint64_t high = scaled(4 * mantissa + 2, twos, tens) - (mantissa & 1);

    uint64_t round_below = middle / 40;
    if (low <= 40 * round_below || 40 * round_below + 40 <= high) {
        return (decimal){round_below + (low > 40 * round_below), tens + 1};
    }
    uint64_t below = middle / 4;
    bool above_is_nearer = middle + (below & 1) > 4 * below + 2;
    bool take_above = low > 4 * below || (above_is_nearer && 4 * below + 4 <= high);
    return (decimal){below + take_above, tens};
}

// Writes the digits so that they end at `end`, and returns their start.
static char *digits_before(char *end, uint64_t n) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; n >= 10000; n /= 10000) {
        size_t four = n % 10000;
        end -= 4;
        memcpy(end, &pairs[2 * (four / 100)], 2);
        memcpy(end + 2, &pairs[2 * (four % 100)], 2);
    }
    do {
        *--end = (char)('0' + n % 10);
        n /= 10;
    } while (n);
    return end;
}

// Copies have a fixed size here and below, which is much faster; NUMBER_ROOM allows for it.
char *format_integer(char *text, int64_t value) {
    char buffer[2 * MOST_DIGITS] = {0};
    const char *digits =
        digits_before(buffer + MOST_DIGITS, value < 0 ? -(uint64_t)value : (uint64_t)value);
    *text = '-';
    text += value < 0;
    memcpy(text, digits, MOST_DIGITS);
    return text + (buffer + MOST_DIGITS - digits);
}

// `count` digits with the point after the first `whole`, or no point if nothing follows it.
static char *put_with_point(char *text, const char *digits, int count, int whole) {
    memcpy(text, digits, MOST_DIGITS);
    if (count <= whole) {
        return text + whole;
    }
    text[whole] = '.';
    memcpy(text + whole + 1, digits + whole, MOST_DIGITS);
    return text + count + 1;
}

char *format_number(char *text, double value) {
    *text = '-';
    text += signbit(value) && !isnan(value);
    if (value == 0) {
        *text = '0';
        return text + 1;
    }
    if (!isfinite(value)) {
        return mempcpy(text, isnan(value) ? "nan" : "inf", 3);
    }
    decimal number = shortest_decimal(fabs(value));
    char buffer[2 * MOST_DIGITS];
    memset(buffer, '0', sizeof buffer);
    const char *digits = digits_before(buffer + MOST_DIGITS, number.digits);
    int count = (int)(buffer + MOST_DIGITS - digits);
    int whole = count + number.exponent;
    while (digits[count - 1] == '0') {
        count--;
    }
    if (whole < -4 || whole > 16) {
        text = put_with_point(text, digits, count, 1);
        *text++ = 'e';
        return format_integer(text, whole - 1);
    }
    if (whole > 0) {
        return put_with_point(text, digits, count, whole);
    }
    memset(text, '0', 8);
    text[1] = '.';
    memcpy(text + 2 - whole, digits, MOST_DIGITS);
    return text + 2 - whole + count;
}
