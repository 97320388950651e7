"""Variables that tell numerical libraries which processor instructions to use.

OpenBLAS, MKL, NumPy and glibc each pick their code for the processor at hand, and the results
differ in their last bits. Kernels are held to AVX2, which x86_64 processors have had since 2013.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# NumPy renamed its feature groups in 2.4. It passes over the names that it does not know, but from
# 2.6 with a warning, which would stop every chapter that imports it.
NUMPY_AVX512 = "X86_V4 AVX512F AVX512CD AVX512_KNL AVX512_KNM AVX512_SKX AVX512_CLX AVX512_CNL"
NUMPY_AVX512 += " AVX512_ICL AVX512_SPR"
NUMPY_AVX = "X86_V3 AVX F16C FMA3 AVX2"
NUMPY_GROUPS = {"X86_V3", "X86_V4", "AVX512_ICL", "AVX512_SPR"}
NUMPY_THAT_WARNS = (2, 6)


@dataclass(frozen=True)
class Processor:
    # As /proc/cpuinfo names them. A machine without one of them cannot imitate this processor.
    flags: frozenset[str]
    variables: dict[str, str]


DEFAULT = "Haswell"
PROCESSORS = {
    DEFAULT: Processor(
        frozenset({"avx2", "fma"}),
        {
            "OPENBLAS_CORETYPE": "Haswell",
            "MKL_CBWR": "AVX2",
            "NPY_DISABLE_CPU_FEATURES": NUMPY_AVX512,
            "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F",
        },
    ),
    "SkylakeX": Processor(
        frozenset({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}),
        {"OPENBLAS_CORETYPE": "SkylakeX", "MKL_CBWR": "AVX512"},
    ),
    "Sandybridge": Processor(
        frozenset({"avx"}),
        {
            "OPENBLAS_CORETYPE": "Sandybridge",
            "MKL_CBWR": "AVX",
            "NPY_DISABLE_CPU_FEATURES": f"{NUMPY_AVX} {NUMPY_AVX512}",
            "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-AVX512F,-FMA,-FMA4",
        },
    ),
    "Nehalem": Processor(
        frozenset({"sse4_2"}),
        {
            "OPENBLAS_CORETYPE": "Nehalem",
            "MKL_CBWR": "SSE4_2",
            "NPY_DISABLE_CPU_FEATURES": f"{NUMPY_AVX} {NUMPY_AVX512}",
            "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX,-AVX2,-AVX512F,-FMA,-FMA4",
        },
    ),
}
# OpenBLAS cuts a product into blocks that suit the cache, and their size changes the last bits.
# With the 1,024 KB of AMD's Zen 4 and 5, version 0.3.34 also overruns a buffer of Haswell's code.
CACHE_SIZE = {"OPENBLAS_L2_SIZE": "512"}
# The user's own values are never passed on to a kernel.
PROCESSOR_VARIABLES = {
    *(name for processor in PROCESSORS.values() for name in processor.variables),
    *CACHE_SIZE,
    "NPY_ENABLE_CPU_FEATURES",
}


@cache
def _flags() -> frozenset[str]:
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        for line in lines:
            if line.startswith("flags"):
                return frozenset(line.split())
    return frozenset()


def can_imitate(name: str) -> bool:
    """Whether this machine has every instruction of the processor of that name."""
    return PROCESSORS[name].flags <= _flags()


def variables_for(name: str, numpy_version: str) -> dict[str, str]:
    """The variables that make a kernel compute as that processor; none if this machine cannot."""
    variables = PROCESSORS[name].variables | CACHE_SIZE if can_imitate(name) else {}
    features = variables.get("NPY_DISABLE_CPU_FEATURES", "").split()
    if features and tuple(map(int, re.findall(r"\d+", numpy_version)[:2])) >= NUMPY_THAT_WARNS:
        variables["NPY_DISABLE_CPU_FEATURES"] = " ".join(f for f in features if f in NUMPY_GROUPS)
    return variables
