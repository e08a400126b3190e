// Sampler objects.
#include "test_conformance/image_objects/image_objects.hpp"

namespace clcheck::image_objects {
namespace {

constexpr const char* with_properties = "clCreateSamplerWithProperties";

// What a sampler has where its list is silent.
struct State {
    cl_bool is_normalised = CL_TRUE;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_filter_mode filter = CL_FILTER_NEAREST;
};

struct Property {
    cl_sampler_info name;
    const char* type;
    cl_uint State::*value;
};

constexpr std::array<Property, 3> properties = {
    {{CL_SAMPLER_NORMALIZED_COORDS, "cl_bool", &State::is_normalised},
     {CL_SAMPLER_ADDRESSING_MODE, "cl_addressing_mode", &State::addressing},
     {CL_SAMPLER_FILTER_MODE, "cl_filter_mode", &State::filter}}};
constexpr State usual = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR};

bool is_defined(const State& state) {
    return state.is_normalised == CL_TRUE ||
           (state.addressing != CL_ADDRESS_REPEAT && state.addressing != CL_ADDRESS_MIRRORED_REPEAT);
}

std::vector<State> defined_states() {
    std::vector<State> states;
    for (const cl_bool is_normalised : {CL_FALSE, CL_TRUE}) {
        for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode) {
            for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
                if (is_defined({is_normalised, mode, filter}))
                    states.push_back({is_normalised, mode, filter});
            }
        }
    }
    return states;
}

Arguments arguments_for(Builder& b, const State& state) {
    images::need_images(b);
    return {b.context(), state.is_normalised, state.addressing, state.filter};
}

Value usual_sampler(Builder& b) { return b.call("clCreateSampler", arguments_for(b, usual)); }

void expect_state(Builder& b, const Value& sampler, const State& state) {
    for (const Property& each : properties)
        b.expect(b.info(each.type, "clGetSamplerInfo", {sampler, each.name}) == state.*each.value,
                 constant_name("cl_sampler_info", each.name));
}

// The list has the properties whose bits are set, in any order.
void write_list(Builder& b, const State& wanted, unsigned named) {
    std::vector<Property> chosen;
    for (size_t index = 0; index < properties.size(); ++index) {
        if ((named >> index & 1) != 0) chosen.push_back(properties.at(index));
    }
    b.random.shuffle(chosen);
    State state;
    Values entries;
    for (const Property& each : chosen) {
        state.*each.value = wanted.*each.value;
        entries.insert(entries.end(), {each.name, wanted.*each.value});
    }
    entries.emplace_back(0);
    b.overwrites_arguments = true;
    const Value sampler = b.call(with_properties, {b.context(), list(entries)});
    b.overwrites_arguments = false;
    expect_state(b, sampler, state);
    if (b.version() < 300) return;
    const Answer answer = b.answer("clGetSamplerInfo", {sampler, CL_SAMPLER_PROPERTIES});
    b.require(answer.size == entries.size() * sizeof(cl_sampler_properties),
              "the size of CL_SAMPLER_PROPERTIES");
    for (size_t index = 0; index < entries.size(); ++index)
        b.expect(load("cl_sampler_properties", answer.data, index) == entries[index],
                 "an entry of CL_SAMPLER_PROPERTIES");
}

void add_creation_of_samplers(Api& api) {
    api.function("clCreateSampler")
        .valid([](Builder& b) { return arguments_for(b, usual); })
        .fails(CL_INVALID_VALUE, "unknown_addressing_mode", {"addressing_mode", 0x123})
        .fails(CL_INVALID_VALUE, "filter_for_addressing_mode", {"addressing_mode", CL_FILTER_NEAREST})
        .fails(CL_INVALID_VALUE, "unknown_filter_mode", {"filter_mode", 0x123})
        .fails(CL_INVALID_VALUE, "neither_true_nor_false", {"normalized_coords", 2})
        .only_warns("a cl_bool other than 0 may count as true");
    api.add("clCreateSampler", "sampler", "every_state", "a sampler has the state that it was made with",
            [](Builder& b) {
                for (const State& state : defined_states())
                    b.scenario(
                        [&] { expect_state(b, b.call("clCreateSampler", arguments_for(b, state)), state); });
            });
    const auto given = [](const Values& entries) { return Change("sampler_properties", list(entries)); };
    api.function(with_properties)
        .valid([](Builder& b) {
            images::need_images(b);
            return Arguments{b.context(), list({CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0})};
        })
        .fails(CL_INVALID_VALUE, "unknown_property", given({0x123, 1, 0}))
        .fails(CL_INVALID_VALUE, "query_for_property", given({CL_SAMPLER_REFERENCE_COUNT, 1, 0}))
        .fails(CL_INVALID_VALUE, "unknown_addressing_mode", given({CL_SAMPLER_ADDRESSING_MODE, 0x123, 0}))
        .fails(CL_INVALID_VALUE, "unknown_filter_mode", given({CL_SAMPLER_FILTER_MODE, 0x123, 0}))
        .fails(CL_INVALID_VALUE, "neither_true_nor_false", given({CL_SAMPLER_NORMALIZED_COORDS, 2, 0}))
        .only_warns("a cl_bool other than 0 may count as true");
    api.add(with_properties, "CL_INVALID_VALUE", "repeated_property", "a property may be named only once",
            [](Builder& b) {
                images::need_images(b);
                for (const Property& each : properties) {
                    b.scenario([&] {
                        const cl_uint value = usual.*each.value;
                        b.call(with_properties, {b.context(), list({each.name, value, 0})});
                        b.attempt(with_properties,
                                  {b.context(), list({each.name, value, each.name, value, 0})},
                                  CL_INVALID_VALUE);
                    });
                }
            });
    api.add(with_properties, "sampler", "every_state", "a sampler has the properties that it was made with",
            [](Builder& b) {
                images::need_images(b);
                for (const State& state : defined_states()) b.scenario([&] { write_list(b, state, 7); });
            });
    api.add(with_properties, "sampler", "default_properties",
            "a property that the list leaves out has its default", [](Builder& b) {
                images::need_images(b);
                for (unsigned named = 0; named < 7; ++named) b.scenario([&] { write_list(b, usual, named); });
            });
    api.add(with_properties, "sampler", "null_list", "a null list gives every property its default",
            [](Builder& b) {
                images::need_images(b);
                expect_state(b, b.call(with_properties, {b.context(), nullptr}), {});
            });
}

void add_sampler_queries(Api& api) {
    Described info = api.function("clGetSamplerInfo");
    info.valid([](Builder& b) {
            return Arguments{usual_sampler(b), CL_SAMPLER_CONTEXT};
        })
        .query(CL_SAMPLER_REFERENCE_COUNT, "cl_uint", "is at least 1",
               [](Builder& b, const Reply& reply) { b.expect(reply.value >= 1, "the reference count"); })
        .query(CL_SAMPLER_CONTEXT, "cl_context", "is the context that the sampler was made in",
               [](Builder& b, const Reply& reply) { b.expect(reply.value == b.context(), "the context"); });
    for (const Property& each : properties) {
        info.query(each.name, each.type, "is what the sampler was made with",
                   [&each](Builder& b, const Reply& reply) {
                       b.expect(reply.value == usual.*each.value,
                                constant_name("cl_sampler_info", each.name));
                   });
    }
    info.valid([](Builder& b) {
            images::need_images(b);
            return Arguments{
                b.call(with_properties, {b.context(), list({CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0})})};
        })
        .query(CL_SAMPLER_PROPERTIES, "cl_sampler_properties[]", "is the list that was given, with its end",
               [](Builder& b, const Reply& reply) { b.expect(reply.count == 3, "the length of the list"); })
        .since(300);
    api.add(
        "clGetSamplerInfo", "CL_SAMPLER_PROPERTIES", "none_given",
        "CL_SAMPLER_PROPERTIES is empty for a sampler that was made with no list", [](Builder& b) {
            b.need_version(300);
            for (const Value& sampler : {usual_sampler(b), b.call(with_properties, {b.context(), nullptr})})
                b.expect(b.answer("clGetSamplerInfo", {sampler, CL_SAMPLER_PROPERTIES}).size == 0,
                         "the size of CL_SAMPLER_PROPERTIES");
        });
}

}  // namespace

void add_samplers(Api& api) {
    add_creation_of_samplers(api);
    add_sampler_queries(api);
    objects::add_reference_counting(api, "Sampler", CL_SAMPLER_REFERENCE_COUNT, usual_sampler);
    api.add("clReleaseSampler", "sampler", "no_leak", "a sampler is freed with its last reference",
            [](Builder& b) { objects::expect_no_leak(b, 20000, 32, [&] { usual_sampler(b); }); })
        .at(Level::Quick)
        .costs(8);
}

}  // namespace clcheck::image_objects
