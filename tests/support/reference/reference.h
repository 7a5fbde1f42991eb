// The right answers, by the plainest loops in C. It shares no code with the library.
#ifndef TESTS_SUPPORT_REFERENCE_REFERENCE_H_
#define TESTS_SUPPORT_REFERENCE_REFERENCE_H_

#include "tests/support/reference/operators.h"
#include "tests/support/shim.h"

#ifdef __cplusplus
extern "C" {
#endif

// Judges the outputs of a call, all of whose pointers are to host copies. Returns NULL if they are
// right, or else a description of the first that is not.
//
// Integers, minima, maxima and exact sums must match exactly. With u the accumulator's unit
// roundoff, a float sum may be off by depth * u * sum|x|, and a product of k factors by k * u of
// itself, before the one rounding to the output type.
const char *reference_objection(const shim_call *call, double depth);

#ifdef __cplusplus
}
#endif

#endif  // TESTS_SUPPORT_REFERENCE_REFERENCE_H_
