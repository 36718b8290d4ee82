#pragma once

#include <string_view>

#include "turnbuckle/core/export.h"

namespace turnbuckle {

/// The vector instructions that the kernels use: the compiler's default, x86-64-v3 or x86-64-v4.
enum class InstructionSet { automatic, baseline, avx2, avx512 };

TURNBUCKLE_API bool is_available(InstructionSet set);

/// Turns `automatic` into the set named by the environment variable TURNBUCKLE_ISA, or else the
/// widest that this processor has. Throws Error if the processor lacks the set asked for.
TURNBUCKLE_API InstructionSet resolve(InstructionSet set = InstructionSet::automatic);

TURNBUCKLE_API std::string_view to_string(InstructionSet set);

}  // namespace turnbuckle
