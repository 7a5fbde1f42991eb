// A weighted embedding bag: each bag names some rows of a table, and gets their weighted sum. The
// rows are read where they lie. One bag is a thousand times as long as the others, and several
// blocks share its work.
#include "examples/example.h"

enum { WORDS = 1000, FEATURES = 64, BAGS = 500, MOST_ENTRIES = 10000 };

int main(void) {
  static float table[WORDS][FEATURES];
  for (int word = 0; word < WORDS; ++word) {
    for (int feature = 0; feature < FEATURES; ++feature)
      table[word][feature] = (float)((word + feature) % 7);
  }
  static int32_t bag_starts[BAGS + 1];
  static int32_t words[MOST_ENTRIES];
  static float weights[MOST_ENTRIES];
  int32_t entries = 0;
  for (int bag = 0; bag < BAGS; ++bag) {
    for (int left = bag == 3 ? 4000 : bag % 9; left > 0; --left, ++entries) {
      words[entries] = entries * 37 % WORDS;
      weights[entries] = 0.25F * (float)(1 + entries % 4);
    }
    bag_starts[bag + 1] = entries;
  }

  const gpu_segments bags = {BAGS, copy_to_device(bag_starts, sizeof(bag_starts)), GPU_I32};
  const gpu_rows rows = {.size = sizeof(rows),
                         .width = FEATURES,
                         .order = copy_to_device(words, sizeof(words)),
                         .order_type = GPU_I32,
                         .count = WORDS,
                         .second_width = 1};  // One weight serves a whole row.
  gpu_options options = GPU_OPTIONS_INIT;
  options.rows = &rows;
  options.second = copy_to_device(weights, sizeof(weights));
  float (*sums)[FEATURES] = allocate_managed(BAGS * sizeof(*sums));
  must(gpu_segmented_reduce(copy_to_device(table, sizeof(table)), GPU_F32, sums, GPU_F32, entries,
                            &bags, GPU_DOT, &options, 0));
  must_cuda(cudaDeviceSynchronize());

  int wrong = 0;
  for (int bag = 0; bag < BAGS; ++bag) {
    for (int feature = 0; feature < FEATURES; ++feature) {
      float sum = 0;
      for (int i = bag_starts[bag]; i < bag_starts[bag + 1]; ++i)
        sum += weights[i] * table[words[i]][feature];
      wrong += sums[bag][feature] != sum;
    }
  }
  printf("bag 3 begins %.2f %.2f %.2f\n", sums[3][0], sums[3][1], sums[3][2]);
  return verdict(wrong == 0);
}
