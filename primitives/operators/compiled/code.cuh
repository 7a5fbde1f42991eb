// The caller's source as gp_code, or else what is wrong with the source. The host reports the text
// in the brackets of the first assertion that fails.
//
// The source's macros are in force from here on, so this header comes after every other.
#ifndef PRIMITIVES_OPERATORS_COMPILED_CODE_CUH_
#define PRIMITIVES_OPERATORS_COMPILED_CODE_CUH_

#include "primitives/operators/compiled/facts.h"
#include "primitives/operators/compiled/halves.cuh"
#include "primitives/operators/compiled/operator.cuh"

// What a name stands for if the source leaves it out.
namespace gp_absent {
struct gp_type {};
using item = gp_type;
using state = gp_type;
using result = gp_type;
using params = gp_type;
extern gp_type identity, load, combine, finish;
constexpr bool commutes = false;
}  // namespace gp_absent

template <class T>
constexpr bool gp_is_defined = !gpuprims::internal::is_same<T, gp_absent::gp_type>;

// A function can neither take nor return an array, and nothing can be assigned to a constant.
template <class T>
constexpr bool gp_is_assignable = __is_trivially_assignable(T &, const T &);

template <class Load, class State, class Item, class Params>
constexpr bool gp_is_load = gpuprims::internal::is_one_of<
    Load, State(Item, long, const Params *), State(Item, unsigned long, const Params *),
    State(Item, long long, const Params *), State(Item, unsigned long long, const Params *)>;

namespace gp_user {
#include "source"
using namespace gp_absent;
}  // namespace gp_user

#define GP_REQUIRE(condition, message) static_assert(condition, "[[" message "]]")
#define GP_REQUIRE_TYPE(name, most, most_in_words)                                               \
  using name = gp_user::name;                                                                    \
  GP_REQUIRE(gp_is_defined<name>, "'source' has no type '" #name "'; define it with a typedef"); \
  GP_REQUIRE(!(gpuprims::internal::is_same<name, void>),                                         \
             "'" #name "' is void; char will do for one that is unused");                        \
  GP_REQUIRE(gp_is_assignable<name>,                                                             \
             "'" #name "' cannot be assigned; put an array in a struct, and leave out const");   \
  GP_REQUIRE(sizeof(name) <= (most), "'" #name "' has over " most_in_words " bytes");            \
  GP_REQUIRE(alignof(name) <= GP_MAX_STATE_BYTES, "'" #name "' is aligned to over 64 bytes")
#define GP_REQUIRE_FUNCTION(name, is_right, declaration)                   \
  GP_REQUIRE(gp_is_defined<decltype(gp_user::name)>,                       \
             "'source' has no function '" #name "'; define " declaration); \
  GP_REQUIRE(is_right, "'" #name "' has the wrong parameters or type; make it " declaration)
#define GP_HAS_TYPE(name, ...) (gpuprims::internal::is_same<decltype(gp_user::name), __VA_ARGS__>)

struct gp_code {
  GP_REQUIRE_TYPE(item, GP_MAX_STATE_BYTES, "64");
  GP_REQUIRE_TYPE(state, GP_MAX_STATE_BYTES, "64");
  GP_REQUIRE_TYPE(result, GP_MAX_STATE_BYTES, "64");
  GP_REQUIRE_TYPE(params, GP_MAX_PARAMS_BYTES, "256");
  GP_REQUIRE_FUNCTION(identity, GP_HAS_TYPE(identity, state()), "state identity(void)");
  GP_REQUIRE_FUNCTION(load, (gp_is_load<decltype(gp_user::load), state, item, params>),
                      "state load(item x, int64_t index, const params *p)");
  GP_REQUIRE_FUNCTION(combine, GP_HAS_TYPE(combine, state(state, state)),
                      "state combine(state earlier, state later)");
  GP_REQUIRE_FUNCTION(finish, GP_HAS_TYPE(finish, result(state, const params *)),
                      "result finish(state s, const params *p)");

  static constexpr bool commutes = gp_user::commutes;

  template <size_t gp_item, size_t gp_state, size_t gp_result, size_t gp_params>
  static constexpr bool gp_has_sizes = sizeof(item) == gp_item && sizeof(state) == gp_state &&
                                       sizeof(result) == gp_result && sizeof(params) == gp_params;

  static __device__ state identity() { return gp_user::identity(); }
  static __device__ state load(item gp_one, int64_t gp_index, const params *gp_given) {
    return gp_user::load(gp_one, gp_index, gp_given);
  }
  static __device__ state combine(state gp_earlier, state gp_later) {
    return gp_user::combine(gp_earlier, gp_later);
  }
  static __device__ result finish(state gp_total, const params *gp_given) {
    return gp_user::finish(gp_total, gp_given);
  }
};

#endif  // PRIMITIVES_OPERATORS_COMPILED_CODE_CUH_
