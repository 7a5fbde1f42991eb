// Values whose operators do not commute, of sizes from 1 to 64 bytes. Each has an identity(), is
// made from a random word by of(), and combines by *.
#ifndef TESTS_SUITES_CUDA_HEADER_FUNCTOR_VALUES_H_
#define TESTS_SUITES_CUDA_HEADER_FUNCTOR_VALUES_H_

#include <cuda_runtime_api.h>
#include <stdint.h>

#define ANYWHERE __host__ __device__

// The latest that is not zero.
struct latest {
  uint8_t byte;

  static ANYWHERE latest identity() { return {0}; }
  static ANYWHERE latest of(uint32_t word) { return {uint8_t(word % 64 ? 0 : word >> 8)}; }
  ANYWHERE latest operator*(latest later) const { return later.byte ? later : *this; }
};

// Maps from x to scale * x + shift, composed. Scales are odd, so that nothing is ever forgotten.
template <class Word, int count, int alignment = alignof(Word)>
struct alignas(alignment) maps {
  Word scale[count], shift[count];

  static ANYWHERE maps identity() { return of(0); }

  static ANYWHERE maps of(uint32_t word) {
    maps made = {};
    for (int i = 0; i < count; ++i) {
      made.scale[i] = Word(word >> i | 1);
      made.shift[i] = Word(word >> (i + 9));
    }
    return made;
  }

  ANYWHERE maps operator*(const maps &later) const {
    maps made = {};
    for (int i = 0; i < count; ++i) {
      made.scale[i] = Word(uint32_t{later.scale[i]} * scale[i]);
      made.shift[i] = Word(uint32_t{later.scale[i]} * shift[i] + later.shift[i]);
    }
    return made;
  }
};

// Odd on the diagonal alone, so that every product can be inverted.
struct matrix3 {
  uint32_t at[9];

  static ANYWHERE matrix3 identity() { return of(0); }

  static ANYWHERE matrix3 of(uint32_t word) {
    matrix3 made = {};
    for (int i = 0; i < 9; ++i) made.at[i] = (word >> 3 * i & 14) + (i % 4 == 0);
    return made;
  }

  ANYWHERE matrix3 operator*(const matrix3 &later) const {
    matrix3 made = {};
    for (int i = 0; i < 27; ++i)
      made.at[i / 3] += at[i / 9 * 3 + i % 3] * later.at[i % 3 * 3 + i / 3 % 3];
    return made;
  }
};

using widest = maps<uint32_t, 8, 32>;
static_assert(sizeof(widest) == 64);

#endif  // TESTS_SUITES_CUDA_HEADER_FUNCTOR_VALUES_H_
