// gpuprims.cuh: operands stay in the order of their indices, in any view.
#include "tests/suites/cuda_header/functor_trial.h"

namespace {

template <class Form>
class FunctorAxes : public Functors<Form> {
 protected:
  void check_reduction(const View &of) {
    SCOPED_TRACE(of.describe());
    const gpu_view view = of.get();
    if (of.items() > 0) this->check({GPU_REDUCE, &view, of.lines(false)});
  }
};

TYPED_TEST_SUITE(FunctorAxes, Forms);

TYPED_TEST(FunctorAxes, KeepOrderInRowsAndColumns) {
  const auto n = int64_t(this->many() / scaled(4, 3));
  const View views[] = {{{n / 3, 3}, 1},
                        {{n / 5, 5}, 2},
                        {{n / 83, 83}, 1},
                        {{3, n / 21, 7}, 2, {7, 21, 1}},
                        {{3, n / 21, 7}, 5, {1, 21, 3}},
                        {{n / 15, 3, 5}, 5}};
  for (const View &of : views) {
    SCOPED_TRACE(of.describe());
    const gpu_view view = of.get();
    this->check({GPU_REDUCE, &view, of.lines(false)});
    if (of.axes != 5)
      this->check({kPrimitives[1 + of.shape.back() / 2 % 2], &view, of.lines(true)});
  }
}

// Each thread has many strands, which run over the ends of one or two short sides.
TYPED_TEST(FunctorAxes, KeepOrderWhereTheLastAxesAreShort) {
  const auto n = int64_t(this->many());
  for (const View &of : {View{{n / 6, 3, 2}, 0b101}, View{{n / 7, 7}, 0b11, {1, n / 7}},
                         View{{n / 30, 5, 3, 2}, 0b1111, {30, 1, 5, 15}},
                         View{{n / 240, 20, 2, 6}, 0b1011, {240, 1, 20, 40}}})
    this->check_reduction(of);
}

// These lines are cut into sections: a few or thousands, of one line or of many, and backwards too.
TYPED_TEST(FunctorAxes, KeepOrderInTransposedViews) {
  const auto n = int64_t(this->many());
  for (const View &of :
       {View{{7, n / 7}, 0b11, {1, 7}}, View{{n / 400, 400}, 0b11, {-1, n / 400}},
        View{{3, 2, n / 30, 5}, 0b0111, {1, -3 * (n / 30), 3, 6 * (n / 30)}, {0, 0, 0, -3}},
        View{{3, n / 1800, 2, 300}, 0b1100, {n / 3, -600, 1, 2}, {1, 4, 0, 0}}})
    this->check_reduction(of);
}

TYPED_TEST(FunctorAxes, KeepOrderInRandomViews) {
  uint64_t seed = sizeof(typename TypeParam::value);
  for (size_t i = 0; i < scaled(80, 12) && !this->HasFailure(); ++i) {
    const auto items = int64_t(this->many() >> i % scaled(8, 2));
    this->check_reduction((i % 3 ? usual_view : random_view)(&seed, items, false));
  }
}

}  // namespace
