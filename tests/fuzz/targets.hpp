#pragma once

#include <filesystem>
#include <random>
#include <string>
#include <string_view>

namespace turnbuckle::fuzz {

/// Saves the bytes in the working folder, reads them as a user would, and uses the result a little.
/// The folder starts as a copy of the `beside` that seeds.py makes. Only Error may come out.
using Target = void (*)(std::string_view bytes);

/// Null if there is none of this name.
Target find_target(std::string_view name);

/// One change that is likely to get past the syntax: an extreme number, another name, a line moved.
void mutate(std::string& bytes, std::mt19937& random);

}  // namespace turnbuckle::fuzz
