#include "pbd/engine.hpp"

#include <utility>

#include "pbd/constraint_set.hpp"
#include "pbd/contact/contacts.hpp"

namespace turnbuckle::detail::pbd {
namespace {

std::size_t work_of(const std::vector<Part>& parts) {
  std::size_t work = 0;
  for (const Part& part : parts) work += static_cast<std::size_t>(part.count()) * 3;
  return work;
}

template <class T>
class EngineOf final : public Engine {
 public:
  EngineOf(std::vector<Part>& parts, const PbdOptions& options, const narrow::Obstacles& obstacles,
           std::size_t rigids)
      : parts_(parts),
        options_(options),
        substep_(options.step / options.substeps),
        obstacles_(obstacles),
        rigids_(rigids),
        device_(open_device<T>(options, work_of(parts))),
        table_(device_->queue(), 0),
        points_(device_->memory()),
        fibres_(device_->memory()),
        steering_(device_->queue(), 0),
        alarms_(device_->queue(), 1) {}

  ~EngineOf() override { device_->finish(); }

  void load() override {
    device_->wait();
    constraints_.reset();
    contacts_.reset();
    count_ = 0;
    Drafts drafts;
    for (Part& part : parts_) {
      part.first = static_cast<Index>(count_);
      count_ += part.count();
      add_drafts(part, drafts);
    }
    const std::size_t stride = table_stride(count_);
    table_.reserve(P::columns * stride);
    points_.resize(stride);
    particles_ = {{table_.on_device(P::columns * stride), stride}, points_.span()};
    load_particles(drafts);
    load_fibres();
    contacts_ =
        std::make_unique<Contacts<T>>(*device_, options_, parts_, particles_, obstacles_, rigids_);
    alarms_.on_host(1)[0] = {};
    alarms_.send(0, 1);
    status_ = Status::ok;
    device_->wait();
    has_copy_ = is_read_ = true;
  }

  void send_velocities() override { send(P::velocity, &Part::velocities); }
  void send_forces() override { send(P::force, &Part::forces); }

  void note_hold(Index particle, Hold& hold, bool touches_attachment) override {
    if (!std::exchange(hold.is_steered, true)) steered_.push_back(particle);
    has_new_holds_ = true;
    has_new_attachments_ = has_new_attachments_ || touches_attachment;
  }

  Status step(std::span<const RigidPath> paths) override {
    has_copy_ = is_read_ = false;
    steer();
    contacts_->begin_step(paths);
    const auto [x, y, z] = options_.gravity;
    const Triple<T> gravity{static_cast<T>(x), static_cast<T>(y), static_cast<T>(z)};
    const bool has_forces =
        std::ranges::any_of(parts_, [](auto& part) { return !part.forces.empty(); });
    for (int substep = 0; substep < options_.substeps; ++substep) {
      device_->for_each(count_,
                        Predict<T>{particles_, gravity, static_cast<T>(substep_), has_forces});
      if (const Status status = contacts_->begin_substep(substep); status != Status::ok)
        return status;
      for (int k = 0; k < options_.iterations; ++k) {
        constraints_->iterate(k == 0,
                              k + 1 == options_.iterations && substep + 1 < options_.substeps);
        contacts_->iterate();
      }
      device_->for_each(count_, UpdateVelocities<T>{particles_, static_cast<T>(substep_)});
    }
    contacts_->end_step();
    device_->for_each(count_ + fibres_.size(),
                      Inspect<T>{particles_, count_, fibres_.span(), alarms_.on_device(1)});
    return options_.device == Device::cpu ? wait() : status_;
  }

  Status wait() override {
    const std::span<const Alarms> alarms = alarms_.fetch(1);
    device_->wait();
    return status_ = alarms[0].not_finite > 0 ? Status::not_finite : Status::ok;
  }

  void copy_back() override {
    if (!std::exchange(has_copy_, true)) table_.fetch(P::force * particles_.stride);
  }

  void read() override {
    if (std::exchange(is_read_, true)) return;
    copy_back();
    static_cast<void>(wait());
    for (Part& part : parts_) {
      for (Index k = 0; k < part.count(); ++k) {
        for (int axis = 0; axis < 3; ++axis) {
          part.positions[k][axis] = cell(P::position + axis, part.first + k);
          part.velocities[k][axis] = cell(P::velocity + axis, part.first + k);
        }
      }
    }
  }

  bool is_overstretched() override {
    if (fibres_.size() == 0 || wait() != Status::ok) return false;
    if (std::exchange(alarms_.on_host(1)[0].overstretched, 0) == 0) return false;
    alarms_.send(0, 1);
    return true;
  }

  double elastic_energy() override { return constraints_->energy(substep_); }

  const RigidState& rigid_state(Index rigid) override {
    device_->wait();
    return contacts_->rigid_state(rigid);
  }

 private:
  using P = Particles<T>;

  T& cell(int column, std::size_t particle) {
    return table_.on_host(table_.size())[column * particles_.stride + particle];
  }

  void send(int column, std::vector<Vector3> Part::* values) {
    device_->wait();
    for (const Part& part : parts_) {
      for (Index k = 0; k < std::ssize(part.*values); ++k) {
        for (int axis = 0; axis < 3; ++axis)
          cell(column + axis, part.first + k) = static_cast<T>((part.*values)[k][axis]);
      }
    }
    table_.send(column * particles_.stride, 3 * particles_.stride);
  }

  void load_particles(const Drafts& drafts) {
    const bool is_jacobi = options_.solver == PbdSolver::jacobi;
    const std::vector<double> shares =
        is_jacobi ? count_shares(drafts, count_) : std::vector<double>(count_, 1);
    std::ranges::fill(table_.on_host(table_.size()), T{0});
    std::vector<Weighted<double>> rest(count_);
    std::vector<Vec> now(count_);
    std::vector<Weighted<T>> points(particles_.stride);
    steered_.clear();
    for (const Part& part : parts_) {
      const double kept = std::exp(-part.body.damping * substep_);
      for (Index k = 0; k < part.count(); ++k) {
        const Index i = part.first + k;
        const auto [x, y, z] = part.rest(k);
        rest[i] = {{x, y, z}, part.masses[k] > 0 ? shares[i] / part.masses[k] : 0};
        now[i] = to_vec(part.positions[k]);
        points[i].at = {static_cast<T>(now[i].x), static_cast<T>(now[i].y),
                        static_cast<T>(now[i].z)};
        cell(P::inverse_masses, i) = static_cast<T>(part.inverse_mass(k));
        cell(P::shares, i) = static_cast<T>(shares[i]);
        cell(P::kept, i) = static_cast<T>(kept);
        if (part.holds[k].is_steered) steered_.push_back(i);
      }
    }
    has_new_holds_ = true;
    points_.upload(points);
    table_.send(0, P::columns * particles_.stride);
    send(P::position, &Part::positions);
    send_velocities();
    send_forces();
    constraints_ = std::make_unique<ConstraintSet<T>>(
        *device_, drafts, Setting{rest, now, substep_, options_.iterations}, points_.span(),
        is_jacobi);
  }

  void load_fibres() {
    std::vector<Fibre> fibres;
    for (const Part& part : parts_) {
      if (!part.can_tear()) continue;
      for (const auto& [a, b] : part.edges()) {
        fibres.push_back({part.first + a, part.first + b,
                          (1 + part.body.tear_strain) * length(part.rest(a) - part.rest(b))});
      }
    }
    fibres_.upload(fibres);
  }

  void steer() {
    if (std::exchange(has_new_attachments_, false)) contacts_->set_attachments(parts_);
    if (steered_.empty()) return;
    if (std::exchange(has_new_holds_, false)) {
      device_->wait();
      steering_.reserve(steered_.capacity());
      auto next = steering_.on_host(steered_.size()).begin();
      for (const Index particle : steered_) {
        const Part& part = *(std::ranges::upper_bound(parts_, particle, {}, &Part::first) - 1);
        *next++ = {particle, part.inverse_mass(particle - part.first),
                   part.holds[particle - part.first].point};
      }
      steering_.send(0, steered_.size());
    }
    device_->for_each(steered_.size(), Steer<T>{particles_, steering_.on_device(steered_.size()),
                                                static_cast<T>(options_.step)});
  }

  std::vector<Part>& parts_;
  PbdOptions options_;
  double substep_;
  const narrow::Obstacles& obstacles_;
  std::size_t rigids_;
  std::unique_ptr<PbdDevice<T>> device_;
  std::size_t count_ = 0;
  Staged<T> table_;
  DeviceBuffer<Weighted<T>> points_;
  DeviceBuffer<Fibre> fibres_;
  Staged<Steering> steering_;
  Staged<Alarms> alarms_;
  P particles_{};
  std::unique_ptr<ConstraintSet<T>> constraints_;
  std::unique_ptr<Contacts<T>> contacts_;
  std::vector<Index> steered_;
  bool has_new_holds_ = false;
  bool has_new_attachments_ = false;
  bool has_copy_ = false;  // Whether the present state has been asked for.
  bool is_read_ = false;
  Status status_ = Status::ok;
};

}  // namespace

std::unique_ptr<Engine> make_engine(std::vector<Part>& parts, const PbdOptions& options,
                                    const narrow::Obstacles& obstacles, std::size_t rigids) {
  if (options.single_precision)
    return std::make_unique<EngineOf<float>>(parts, options, obstacles, rigids);
  return std::make_unique<EngineOf<double>>(parts, options, obstacles, rigids);
}

}  // namespace turnbuckle::detail::pbd
