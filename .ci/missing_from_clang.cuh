// Declares what nvcc has and clang's CUDA headers lack, so that clang-tidy can read the kernels.
template <class Word>
__attribute__((device)) void __stcs(Word *to, Word word);  // NOLINT(bugprone-reserved-identifier)
