// The true sum, by GMP's integers.
#ifndef TESTS_SUPPORT_REFERENCE_ORACLE_H_
#define TESTS_SUPPORT_REFERENCE_ORACLE_H_

#include "tests/support/shim.h"

// What an exact sum must give, for a call whose pointers are to host copies.
long double oracle_sum(const shim_call *call);

#endif  // TESTS_SUPPORT_REFERENCE_ORACLE_H_
