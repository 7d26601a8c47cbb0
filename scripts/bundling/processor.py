"""The processor that the app's kernels are compiled for: the oldest that is still common."""

import platform

# What x86-64-v3 asks beyond the baseline, by LLVM's names. Intel has had it since 2013, and AMD since 2015.
X86_64_V3 = (
    *("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"),
    *("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
)


def shipped_target() -> dict[str, str]:
    """The variables that make numba compile for it, or none if this machine could not run the result."""
    if platform.machine().lower() in ("arm64", "aarch64"):
        name = "apple-m1" if platform.system() == "Darwin" else "generic"
    else:
        from llvmlite.binding import get_host_cpu_features

        features, name = get_host_cpu_features(), "x86-64-v3"
        if not all(map(features.get, X86_64_V3)):
            return {}
    # Windows drops a variable that is empty, so the list of features names one that the processor has anyway.
    return {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": "+sse2" if "x86" in name else "+neon"}
