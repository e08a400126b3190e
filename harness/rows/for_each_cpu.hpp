#pragma once

// Compiles a function also for the wider vectors that the CPU may have. ThreadSanitizer instruments the
// choice of a clone, which is made before its runtime is up.
#if defined(__x86_64__) && !defined(CLCHECK_THREAD_SANITIZER)
#define CLCHECK_FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define CLCHECK_FOR_EACH_CPU
#endif
