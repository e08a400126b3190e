#pragma once

#include "harness/steps/step.hpp"
#include "harness/teams/team.hpp"

namespace clcheck {

enum class Order : uint8_t { Relaxed, Acquire, Release, AcqRel, SeqCst };
enum class Scope : uint8_t { SubGroup, WorkGroup, Device, AllSvmDevices, AllDevices };

// The type of an atomic object's value.
struct Value {
    std::string_view name;
    // With 64-bit addresses, if it is of a pointer's size.
    Type type;
    bool has_pointer_size = false;

    Type on(const Capabilities& device) const {
        return has_pointer_size ? integer_type(device.address_bits / 8, is_signed(type)) : type;
    }
};

// How one case reaches an atomic object.
struct Access {
    Value value;
    Space space;
    bool is_legacy = false;
    // Empty where the call does not name it.
    std::optional<Order> order{};
    std::optional<Scope> scope{};

    Order effective_order() const { return order.value_or(Order::SeqCst); }
    bool acquires() const {
        return effective_order() != Order::Relaxed && effective_order() != Order::Release;
    }
    bool releases() const { return effective_order() > Order::Acquire; }
    // A generic pointer leads to local memory for the unsigned types.
    bool is_local() const {
        return space == Space::Local || (space == Space::Generic && !is_signed(value.type));
    }
    // Who shares an object.
    Scope reach() const;

    std::string id(std::string_view function) const;
    // With the order and the scope that it names.
    std::string call(std::string_view function, std::string_view arguments,
                     std::string_view more_orders = "") const;
    // The same object with another order, which needs no more of the device.
    Access with(Order other) const;
    std::string lacks(const Capabilities& device) const;

    // Replaces $C, $A and $B: the value's type, the object's with its qualifiers, and the unsigned type of
    // its size; $value(bits) and $bits(value); $space, the object's own; $home and $mine, the work-item's
    // index in the launch and in its group; and $seat and $seats, among those that share an object.
    Script script(std::vector<std::string> phases, const std::string& locals,
                  const Capabilities& device) const;
    // For each set of work-items that share an object: its first $home and its size.
    std::vector<std::pair<size_t, size_t>> sharers(const Stage& stage) const;
};

// No launch has larger groups.
constexpr size_t atomics_group_size = 32;

std::string_view name_of(Order order);
std::string_view name_of(Scope scope);

// The cases of the suite. Those with the scope of a sub-group need a team of their own.
class AtomicTeams {
  public:
    using Write = std::function<Script(const Access&, const Capabilities&)>;

    AtomicTeams();

    void add(Piece piece, const Access& access);
    // A C11 function in every space, with every one of these orders and every scope.
    void add_c11(const std::string& function, const std::string& gives, const std::vector<Value>& values,
                 const std::vector<Order>& orders, const Write& write);
    void add_to(Catalogue& catalogue);

  private:
    std::array<Team, 2> teams_;
};

inline const std::vector<Order> all_orders = {Order::Relaxed, Order::Acquire, Order::Release, Order::AcqRel,
                                              Order::SeqCst};
inline const std::vector<Scope> all_scopes = {Scope::SubGroup, Scope::WorkGroup, Scope::Device,
                                              Scope::AllSvmDevices, Scope::AllDevices};

std::vector<Value> atomic_values(bool with_floating);

void add_updates(AtomicTeams& teams);
void add_signals(AtomicTeams& teams);

}  // namespace clcheck
