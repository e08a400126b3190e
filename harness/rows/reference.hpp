#pragma once

#include <tuple>

#include "harness/rows/overload.hpp"
#include "harness/values/interval.hpp"

namespace clcheck {

// One result scalar that the oracle is asked about.
struct Query {
    const Overload& overload;
    const Capabilities& device;
    // One lane of each argument. For a row that mixes lanes, all lanes of each in turn.
    std::span<const Scalar> arguments;
    size_t result = 0;
    // Only for a row that mixes lanes.
    unsigned lane = 0;
    // The answer only serves to clear results, so it may rest on a screen.
    bool may_estimate = false;
    bool flushes_anyway = false;

    Type type() const { return overload.results[result].element; }
    bool flushes(Type floating) const { return flushes_anyway || device.flushes(floating); }
    // A vector's true is -1.
    Allowed truth(bool holds) const {
        return Allowed::bits(Scalar::from_integer(type(), overload.is_vector() ? -Wide{holds} : holds));
    }
};

// Some results that are surely allowed, found at less cost than all of them. It may find none.
using Shortcut = std::function<Interval(const Query&)>;

struct Reference {
    std::function<Allowed(const Query&)> allowed;
    // Otherwise a scalar and the vectors of its type share inputs and results.
    bool differs_for_vectors = false;
    // For a function that gives one result, and no set of them. It holds for any arguments.
    Shortcut sole{};
};

namespace detail {

template <typename Parameter>
Parameter bind(const Query& query, size_t& next) {
    if constexpr (std::is_same_v<Parameter, const Query&>) {
        return query;
    } else if constexpr (std::is_same_v<Parameter, Type>) {
        return query.type();
    } else if constexpr (std::is_same_v<Parameter, Scalar>) {
        return query.arguments[next++];
    } else if constexpr (std::is_same_v<Parameter, double>) {
        return query.arguments[next++].real();
    } else {
        static_assert(std::is_same_v<Parameter, Wide>,
                      "a reference takes Wide, double, Scalar, Type or Query");
        return query.arguments[next++].integer();
    }
}

template <typename Answer>
Allowed as_allowed(const Answer& answer, const Query& query) {
    if constexpr (std::is_same_v<Answer, Allowed>) {
        return answer;
    } else if constexpr (std::is_same_v<Answer, Scalar>) {
        return Allowed::value(answer);
    } else if constexpr (std::is_same_v<Answer, bool>) {
        return query.truth(answer);
    } else if constexpr (std::is_same_v<Answer, double>) {
        return Allowed::value(Scalar::from_real(query.type(), answer));
    } else if constexpr (requires { answer.has_value(); }) {
        return answer.has_value() ? as_allowed(*answer, query) : Allowed::anything(query.type());
    } else {
        return Allowed::bits(Scalar::from_integer(query.type(), answer));
    }
}

template <typename Answer>
Interval as_interval(const Answer& answer, const Query& query) {
    if constexpr (std::is_same_v<Answer, Scalar>) {
        return Interval::of(answer);
    } else if constexpr (std::is_same_v<Answer, bool>) {
        return as_interval(query.overload.is_vector() ? -Wide{answer} : Wide{answer}, query);
    } else if constexpr (std::is_same_v<Answer, double>) {
        return Interval::of(Scalar::from_real(query.type(), answer));
    } else if constexpr (requires { answer.has_value(); }) {
        return answer.has_value() ? as_interval(*answer, query) : Interval::anything(query.type());
    } else if constexpr (std::is_same_v<Answer, Allowed>) {
        return Interval::among(answer);
    } else {
        return {rank_of(Scalar::from_integer(query.type(), answer)), 1};
    }
}

template <typename Function, typename Answer, typename... Parameters>
Reference adapt(Function function, const std::function<Answer(Parameters...)>& /*deduced*/) {
    const auto answer = [function](const Query& query) {
        size_t next = 0;
        // Braces bind the arguments from left to right.
        return std::apply(function, std::tuple<Parameters...>{bind<Parameters>(query, next)...});
    };
    Reference reference{[answer](const Query& query) { return as_allowed(answer(query), query); },
                        std::is_same_v<Answer, bool> || (std::is_same_v<Parameters, const Query&> || ...)};
    if constexpr (!std::is_same_v<Answer, Allowed>)
        reference.sole = [answer](const Query& query) { return as_interval(answer(query), query); };
    return reference;
}

}  // namespace detail

// Makes a reference of a plain function. It takes the arguments as Wide, double or Scalar, and may
// also take the result's Type or the whole Query. It returns an integer (which wraps), a bool, a
// double, a Scalar, an optional of those (empty where the result is undefined), or an Allowed.
template <typename Function>
Reference reference_of(Function function) {
    return detail::adapt(function, std::function(function));
}

}  // namespace clcheck
