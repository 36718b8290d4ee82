#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "multibody/equations.hpp"

// A checkpoint is a series of little-endian 64-bit words: "TBSTATE\n", the version, a hash of the
// mechanism, the time, the last and the next step, whether it is at rest, each list of Variables as
// its size and its values, the number of contacts, those and then any means over a step's parts,
// and a hash of all that. A release that chooses other nodes or constraints needs a new version.
namespace turnbuckle {
namespace {

constexpr std::uint64_t magic = 0x0A45544154534254;
constexpr std::uint64_t version = 1;

/// FNV-1a, a word at a time, with a rotation so that the high bits count too.
struct Hash {
  std::uint64_t value = 0xCBF29CE484222325;
  void add(std::uint64_t word) { value = (std::rotl(value, 23) ^ word) * 0x100000001B3; }
};

/// Of what gives the variables their meaning. Forces and signals may change between runs.
std::uint64_t identity_of(const Mechanism& mechanism) {
  Hash hash;
  // Rounded, so that a last digit from another platform's importer does not matter.
  const auto add = [&](const Vector3& numbers) {
    for (const double x : numbers)
      hash.add(std::bit_cast<std::uint64_t>(std::round(x * 1e6) + 0.0));
  };
  for (const Body& body : mechanism.bodies) add(body.position);
  for (const Joint& joint : mechanism.joints) {
    for (const Index number : {static_cast<Index>(joint.type), joint.bodies[0], joint.bodies[1]}) {
      hash.add(static_cast<std::uint32_t>(number));
    }
    add(joint.point);
    add(joint.axis);
  }
  return hash.value;
}

std::uint64_t hash_of(std::span<const std::uint64_t> words) {
  Hash hash;
  for (const std::uint64_t word : words) hash.add(word);
  return hash.value;
}

/// Calls visit() for each member, in the order that they are stored.
template <class Record, class Visit>
void for_each_member(Record& contact, const Visit& visit) {
  for (auto* pair : {&contact.bodies, &contact.shapes}) std::ranges::for_each(*pair, visit);
  for (auto* vector :
       {&contact.point, &contact.arms[0], &contact.arms[1], &contact.normal, &contact.force})
    std::ranges::for_each(*vector, visit);
  visit(contact.depth);
  visit(contact.impact_speed);
}
constexpr std::size_t words_of_contact = 21;

[[noreturn]] void refuse(std::string problem, const char* remedy,
                         ErrorCode code = ErrorCode::invalid_file) {
  throw Error(code, "checkpoint", std::move(problem), remedy);
}

void read_contacts(std::span<const std::uint64_t> words, const detail::ContactPlan& plan,
                   detail::ContactList& list) {
  const std::size_t count = words.size() / words_of_contact;
  if (words.size() % words_of_contact != 1 || words[0] > count)
    refuse("it is damaged or cut short", "Use an earlier one, and copy it as a binary file");
  list.reserve(plan.capacity);
  for (std::size_t k = 0, next = 1; k < count; ++k) {
    Contact& contact = (k < words[0] ? list.items : list.means).emplace_back();
    for_each_member(contact, [&]<class T>(T& member) {
      const auto value = std::bit_cast<double>(words[next++]);
      member = std::is_integral_v<T> && !(std::abs(value) < 1e9) ? T{-2} : static_cast<T>(value);
    });
    for (const int side : {0, 1}) {
      const Index shape = contact.shapes[side];
      if (shape < 0 || shape >= std::ssize(plan.bodies) ||
          plan.bodies[shape] != contact.bodies[side])
        refuse("it is of another mechanism", "Use the one that it was saved from");
    }
  }
}

}  // namespace

std::vector<std::byte> Model::save(const State& state) const {
  const detail::Variables& now = detail::Access::checked(*this, state);
  std::vector<std::uint64_t> words{magic,
                                   version,
                                   identity_of(mechanism()),
                                   std::bit_cast<std::uint64_t>(now.time),
                                   std::bit_cast<std::uint64_t>(now.step),
                                   std::bit_cast<std::uint64_t>(now.next_step),
                                   now.at_rest ? 1U : 0U};
  for (const auto list : detail::variable_lists) {
    words.push_back((now.*list).size());
    for (const double value : now.*list) words.push_back(std::bit_cast<std::uint64_t>(value));
  }
  words.push_back(now.contacts.items.size());
  for (const auto* list : {&now.contacts.items, &now.contacts.means}) {
    for (const Contact& contact : *list)
      for_each_member(contact,
                      [&](double value) { words.push_back(std::bit_cast<std::uint64_t>(value)); });
  }
  words.push_back(hash_of(words));
  std::vector<std::byte> bytes(8 * words.size());
  for (std::size_t k = 0; k < bytes.size(); ++k)
    bytes[k] = static_cast<std::byte>(words[k / 8] >> k % 8 * 8);
  return bytes;
}

State Model::load(std::span<const std::byte> checkpoint) const {
  std::vector<std::uint64_t> words(checkpoint.size() / 8);
  for (std::size_t k = 0; k < 8 * words.size(); ++k) {
    words[k / 8] |= static_cast<std::uint64_t>(checkpoint[k]) << k % 8 * 8;
  }
  if (words.size() < 2 || words[0] != magic)
    refuse("it is no checkpoint", "Give one that this library saved, and copy it as a binary file");
  if (words[1] != version) {
    refuse(fmt::format("its format is version {}, and this release reads {}", words[1], version),
           "Use a release that is as new as the file", ErrorCode::unsupported);
  }
  const std::span<const std::uint64_t> body = std::span(words).first(words.size() - 1);
  if (checkpoint.size() % 8 != 0 || body.size() < 8 || hash_of(body) != words.back()) {
    refuse("it is damaged or cut short", "Use an earlier one, and copy it as a binary file");
  }

  State state;
  detail::Variables& now = detail::Access::of(state) = compiled_->equations.start;
  now.time = std::bit_cast<double>(body[3]);
  now.step = std::bit_cast<double>(body[4]);
  now.next_step = std::bit_cast<double>(body[5]);
  now.at_rest = body[6] != 0;
  std::size_t next = 7;
  const bool fits = body[2] == identity_of(mechanism());
  for (const auto list : detail::variable_lists) {
    std::vector<double>& values = now.*list;
    if (!fits || next + values.size() >= body.size() || body[next] != values.size())
      refuse("it is of another mechanism", "Use the one that it was saved from");
    ++next;
    for (double& value : values) value = std::bit_cast<double>(body[next++]);
  }
  read_contacts(body.subspan(next), compiled_->contact, now.contacts);
  return state;
}

}  // namespace turnbuckle
