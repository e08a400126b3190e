#pragma once

#include <deque>

#include "harness/host/builder.hpp"
#include "harness/host/host_group.hpp"

// How a suite of the host API is declared. docs/writing-suites.md has examples.
namespace clcheck::host {

using Arguments = Values;
// Makes what a call needs, and gives its arguments. Those left out at the end are 0.
using MakeCall = std::function<Arguments(Builder&)>;

// A call's arguments, by the names that functions.def gives its parameters.
struct Named {
    const Function* function;
    Arguments arguments;

    Value& operator[](std::string_view parameter) { return arguments[function->place_of(parameter)]; }
    const Value& operator[](std::string_view parameter) const {
        return arguments[function->place_of(parameter)];
    }
};

// Another value for one argument of the valid call.
struct Change {
    using Make = std::function<Value(Builder&, const Named& valid)>;

    Change(std::string_view parameter, const Value& value);
    // So that a 0 is not taken for an empty function.
    template <typename Plain>
    requires std::integral<Plain> || std::is_null_pointer_v<Plain> Change(std::string_view parameter,
                                                                          Plain plain)
        : Change(parameter, Value(plain)) {}
    template <std::invocable<Builder&> Simple>
    Change(std::string_view parameter, Simple make)
        : Change(parameter, Make([make](Builder& b, const Named&) { return Value(make(b)); })) {}
    Change(std::string_view parameter, Make make) : parameter(parameter), make(std::move(make)) {}

    std::string_view parameter;
    Make make;
};

// What a query has answered.
struct Reply : Answer {
    // Of a query for one scalar or handle.
    Value value;
    // Of a query for an array.
    Value count;
    // To compare the answer with the object that was asked.
    Named call;
};

class Api;

// The cases that follow from one valid call of a function. Each of `fails` and `query` adds some, and the
// members after them change the ones that were added last.
class Described {
  public:
    Described(Api& api, const Function& function) : api_(api), function_(function) {}

    // The first one also gives the cases that follow from the parameters' types: null handles, objects of
    // another context, bad wait lists and an unknown query. A later one serves the lines after it.
    Described& valid(MakeCall make);
    // Before `valid`: that parameter gets no such cases, as it may be null.
    Described& without(std::string_view parameter);

    // The valid call must succeed. With these changes it must give one of the codes, and have no effect.
    Described& fails(const Codes& codes, std::string_view situation, const Change& change);
    Described& fails(const Codes& codes, std::string_view situation, std::initializer_list<Change> changes);
    // The last legal value beside the limit, in place of the valid call.
    Described& but_accepts(const Change& change);
    Described& but_accepts(std::initializer_list<Change> changes);

    // The valid call ends with `param_name`. `type` ends in [] for an array, which for a text is "char[]".
    // Gives cases for the value, which `check` judges, the size, a short buffer and null outputs.
    using Check = std::function<void(Builder&, const Reply&)>;
    Described& query(cl_uint name, std::string_view type, std::string rule, Check check = {});

    Described& since(int version);
    // An extension, a feature, or one of Capabilities::abilities.
    Described& needs(std::string claim);
    Described& only_warns(const std::string& why, int below_version = HostCase::any_version);
    Described& at(Level level);
    Described& costs(float cost);

  private:
    void add_cases_of_types();
    void add_cases_of_wait_list();
    Described& start_with(const std::function<void(Builder&)>& start);

    Api& api_;
    const Function& function_;
    MakeCall valid_;
    std::vector<std::string_view> exempt_;
    std::vector<HostCase*> last_;
    std::shared_ptr<std::vector<Change>> last_accepted_;
};

// Cases of one suite that may share a pack, and so its context and programs.
class Api {
  public:
    explicit Api(std::string suite) : suite_(std::move(suite)) {}

    Described function(std::string_view name) { return {*this, function_named(name)}; }
    // `subject` is the error code, the query or the kind of object, and `rule` what the specification says.
    HostCase& add(std::string_view function, std::string_view subject, std::string_view situation,
                  std::string rule, std::function<void(Builder&)> write);
    void add_to(Catalogue& catalogue);

    bool needs_driver_cache = false;

  private:
    friend Described;

    std::string suite_;
    std::deque<HostCase> cases_;
};

}  // namespace clcheck::host
