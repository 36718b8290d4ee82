#include "pbd/constraint_set.hpp"

#include <numeric>

#include "src/colouring.hpp"

namespace turnbuckle::detail::pbd {
namespace {

/// Calls visit(rule, list, is_classic) for each list that is not empty.
template <class Visit>
void for_each_list(const Drafts& drafts, const Visit& visit) {
  const auto both = [&]<class Rule>(const DraftsOf<Rule>& own) {
    if (!own.compliant.empty()) visit(Rule{}, own.compliant, false);
    if (!own.classic.empty()) visit(Rule{}, own.classic, true);
  };
  std::apply([&](const auto&... each) { (both(each), ...); }, drafts);
}

std::vector<std::vector<Index>> sort_into_launches(const std::vector<Draft>& drafts, int corners,
                                                   std::size_t particles, bool is_jacobi) {
  if (is_jacobi) {
    std::vector<Index> all(drafts.size());
    std::iota(all.begin(), all.end(), 0);
    return {all};
  }
  std::vector<Index> vertices;
  vertices.reserve(drafts.size() * corners);
  for (const Draft& draft : drafts)
    vertices.insert(vertices.end(), draft.corners.begin(), draft.corners.begin() + corners);
  return colour_items(vertices, corners, static_cast<Index>(particles));
}

}  // namespace

std::vector<double> count_shares(const Drafts& drafts, std::size_t particles) {
  std::vector<double> shares(particles);
  for_each_list(drafts, [&](auto rule, const std::vector<Draft>& list, bool /*is_classic*/) {
    for (const Draft& draft : list) {
      for (int k = 0; k < rule.corners; ++k) ++shares[draft.corners[k]];
    }
  });
  std::ranges::replace(shares, 0, 1);
  return shares;
}

template <class T>
ConstraintSet<T>::ConstraintSet(PbdDevice<T>& device, const Drafts& drafts, const Setting& setting,
                                DeviceSpan<Weighted<T>> points, bool is_jacobi)
    : device_(device),
      points_(points),
      is_jacobi_(is_jacobi),
      upload_(device.memory()),
      moves_(device.memory()) {
  std::size_t slots = 0;
  for_each_list(drafts, [&](auto rule, const std::vector<Draft>& list, bool /*is_classic*/) {
    slots += in_whole_blocks(list.size()) * rule.corners;
  });
  if (is_jacobi) moves_.resize(slots);
  for_each_list(drafts, [&](auto rule, const std::vector<Draft>& list, bool is_classic) {
    add_group<decltype(rule)>(list, is_classic, setting);
  });
  if (is_jacobi) plan_averages(setting.rest.size());
}

template <class T>
template <class Rule>
void ConstraintSet<T>::add_group(const std::vector<Draft>& drafts, bool is_classic,
                                 const Setting& setting) {
  const auto colours = sort_into_launches(drafts, Rule::corners, setting.rest.size(), is_jacobi_);
  std::size_t total = 0;
  for (const auto& colour : colours) total += in_whole_blocks(colour.size());
  std::vector<Index> corners(total * Rule::corners);
  std::vector<T> fields(total * Rule::fields);
  std::size_t item = 0;
  for (const auto& colour : colours) {
    double own[Rule::fields]{};
    for (std::size_t k = 0; k < in_whole_blocks(colour.size()); ++k, ++item) {
      const Draft& draft = drafts[colour[std::min(k, colour.size() - 1)]];
      if (k < colour.size()) fill_fields(Rule{}, draft, setting, is_classic, own);
      for (int c = 0; c < Rule::corners; ++c)
        corners[place_in_blocks(item, c, Rule::corners)] = draft.corners[c];
      for (int f = 0; f < Rule::fields; ++f)
        fields[place_in_blocks(item, f, Rule::fields)] = static_cast<T>(std::min(own[f], 1e35));
    }
  }

  DeviceMemory& memory = device_.memory();
  Group& group = groups_.emplace_back(Group{DeviceBuffer<T>(memory, std::span<const T>(fields)),
                                            DeviceBuffer<T>(memory, total * Rule::multipliers),
                                            Rule::multipliers});
  std::vector<Pointer<T>> pointers(corners.size());
  std::ranges::transform(corners, pointers.begin(), &Pointer<T>::to);
  const DeviceSpan<const Pointer<T>> all_corners = upload_(pointers);
  DeviceSpan<Weighted<T>> moves;
  if (is_jacobi_) {
    moves = moves_.span().subspan(slot_owners_.size(), corners.size());
    for (item = drafts.size(); item < total; ++item) {
      for (int c = 0; c < Rule::corners; ++c) corners[place_in_blocks(item, c, Rule::corners)] = -1;
    }
    slot_owners_.insert(slot_owners_.end(), corners.begin(), corners.end());
  }
  std::size_t first = 0;
  for (const auto& colour : colours) {
    const std::size_t room = in_whole_blocks(colour.size());
    const auto own = [&](auto all, std::size_t each) {
      return all.subspan(first * each, room * each);
    };
    launches_.push_back(
        {colour.size(), first, groups_.size() - 1,
         Project<Rule, T>{own(all_corners, Rule::corners), own(group.fields.span(), Rule::fields),
                          own(group.multipliers.span(), Rule::multipliers), points_, moves,
                          Pass{.is_classic = is_classic}}});
    first += room;
  }
}

template <class T>
void ConstraintSet<T>::plan_averages(std::size_t particles) {
  std::vector<unsigned> starts(particles + 1);
  for (const Index owner : slot_owners_) starts[owner + 1] += owner < 0 ? 0 : 1;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<unsigned> slots(starts.back());
  std::vector<unsigned> next = starts;
  for (unsigned slot = 0; slot < slot_owners_.size(); ++slot) {
    if (slot_owners_[slot] >= 0) slots[next[slot_owners_[slot]]++] = slot;
  }
  average_ = {upload_(starts), upload_(slots), moves_.span(), points_};
  slot_owners_ = std::vector<Index>();
}

template <class T>
void ConstraintSet<T>::launch(Launch& one, Pass pass) {
  std::visit(
      [&](auto& kernel) {
        if constexpr (requires { kernel.pass; }) {
          pass.is_classic = kernel.pass.is_classic;
          kernel.pass = pass;
        }
      },
      one.kernel);
  device_.for_each(one.count, one.kernel);
}

template <class T>
void ConstraintSet<T>::iterate(bool is_first, bool is_last) {
  has_multipliers_ = !is_last;
  energy_.reset();
  for (Launch& one : launches_) launch(one, {is_first, is_last});
  if (is_jacobi_) device_.for_each(average_.starts.size() - 1, average_);
}

template <class T>
double ConstraintSet<T>::energy(double substep) {
  if (energy_) return *energy_;
  for (Launch& one : launches_)
    launch(one, {.is_first = !has_multipliers_, .is_last = false, .measures = true});
  device_.wait();
  double sum = 0;
  for (const Launch& one : launches_) {
    const Group& group = groups_[one.group];
    energies_.resize(in_whole_blocks(one.count) * group.multipliers_each);
    group.multipliers.download(energies_, one.first * group.multipliers_each);
    for (std::size_t k = 0; k < one.count; ++k)
      sum += energies_[place_in_blocks(k, 0, group.multipliers_each)];
  }
  return energy_.emplace(sum / (substep * substep));
}

template class ConstraintSet<float>;
template class ConstraintSet<double>;

}  // namespace turnbuckle::detail::pbd
