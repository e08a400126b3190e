#include "harness/host/builder.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "harness/base/text.hpp"

namespace clcheck::host {
namespace {

// 300 for "OpenCL 3.0 ...".
int platform_version_of(const Capabilities& device) {
    int major = 0;
    int minor = 0;
    return std::sscanf(device.platform_version.c_str(), "OpenCL %1d.%1d", &major, &minor) == 2
               ? 100 * major + 10 * minor
               : device.api_version;
}

std::string_view name_for(std::string_view type) {
    if (type == "cl_command_queue") return "queue";
    if (type == "cl_device_id") return "device";
    if (type == "cl_mem") return "buffer";
    if (handle_of(type) != nullptr) return type.substr(3);
    return is_pointer_type(type) ? "address" : "value";
}

}  // namespace

Value Callback::function() { return Value({.kind = Node::Kind::Callback}); }

// The interpreter and the reproducer's frame give the first two variables.
Builder::Builder(const Capabilities& device, Facts facts, FormatFacts formats)
    : capabilities_(&device),
      facts_(std::move(facts)),
      formats_(std::move(formats)),
      version_(std::min(device.api_version, platform_version_of(device))),
      variables_(2),
      platform_({.kind = Node::Kind::Variable, .number = 0, .type = "cl_platform_id", .name = "platform"}),
      device_({.kind = Node::Kind::Variable, .number = 1, .type = "cl_device_id", .name = "device"}),
      scopes_(1) {}

uint64_t Builder::number(cl_device_info query) const {
    const Bytes bytes = fact(query);
    uint64_t value = 0;
    std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof value), reinterpret_cast<uint8_t*>(&value));
    return value;
}

std::span<const cl_image_format> Builder::image_formats(cl_mem_flags flags, cl_mem_object_type type) const {
    if (!formats_) return {};
    return formats_(flags, type);
}

void Builder::need(bool is_there, const std::string& what) {
    if (!is_there) throw Lacks{"needs " + what};
}

void Builder::need_version(int version) const {
    need(version_ >= version, "OpenCL " + version_name(version));
}

void Builder::need(std::string_view claim) const {
    need(capabilities_->has(claim) || capabilities_->abilities.contains(claim), std::string(claim));
}

Value Builder::new_context() { return call("clCreateContext", {nullptr, 1, list({device_})}); }

Value Builder::context() {
    if (!is_sharing_ && !scopes_.back().context.is_null()) return scopes_.back().context;
    if (shared_context_.is_null()) shared_context_ = shared([this] { return new_context(); });
    return shared_context_;
}

Value Builder::other_context() {
    if (other_context_.is_null()) other_context_ = shared([this] { return new_context(); });
    return other_context_;
}

Value Builder::use_own_context(const Value& made) {
    Value own = made.is_null() ? new_context() : made;
    scopes_.back().context = own;
    scopes_.back().queue = {};
    scopes_.back().programs.clear();
    return own;
}

Value Builder::queue() {
    if (scopes_.back().queue.is_null()) scopes_.back().queue = new_queue();
    return scopes_.back().queue;
}

Value Builder::new_queue(cl_command_queue_properties properties, const Value& in_context) {
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) need("out-of-order queues");
    return call("clCreateCommandQueue", {in_context.is_null() ? context() : in_context, device_, properties});
}

Value Builder::buffer(size_t size, cl_mem_flags flags, const Value& in_context) {
    const Value home = in_context.is_null() ? context() : in_context;
    const bool uses_memory = (flags & CL_MEM_USE_HOST_PTR) != 0;
    const Value source =
        memory(size, uses_memory ? Allocate::Placement::AtPageStart : Allocate::Placement::Anywhere);
    const Content content = new_noise();
    store(source, size, content);
    Value made =
        call("clCreateBuffer", {home, uses_memory ? flags : flags | CL_MEM_COPY_HOST_PTR, size, source});
    scopes_.back().noisy.push_back({made, home, size, content, flags});
    return made;
}

Value Builder::user_event() { return call("clCreateUserEvent", {context()}); }

bool Builder::has_open_event() const {
    return std::ranges::any_of(scopes_, [](const Scope& scope) { return !scope.open_events.empty(); });
}

Value Builder::program(const std::string& source, const std::string& options) {
    need(capabilities_->has_compiler, "a compiler");
    const auto build = [&] {
        Value made = call("clCreateProgramWithSource", {context(), 1, list({source})});
        call("clBuildProgram", {made, 0, nullptr, options});
        return made;
    };
    const bool is_shared = scopes_.back().context.is_null();
    Value& kept = (is_shared ? programs_ : scopes_.back().programs)[{source, options}];
    if (kept.is_null()) kept = is_shared ? shared(build) : build();
    return kept;
}

void Builder::set_argument(const Value& kernel, unsigned index, std::string_view type, const Value& value) {
    call("clSetKernelArg", {kernel, index, bytes_of_type(type), list(type, {value})});
}

Callback Builder::callback() {
    Callback made{memory(Callback::bytes)};
    assign(made.original(), made.data);
    return made;
}

Value Builder::new_variable(std::string_view type, std::string_view name) {
    const int64_t place = variables_++;
    return Value({.kind = Node::Kind::Variable,
                  .number = place,
                  .type = std::string(type),
                  .name = text("{}{}", name.empty() ? name_for(type) : name, place)});
}

Value Builder::variable(std::string_view type, const Value& initial, std::string_view name) {
    Value made = new_variable(type, name);
    steps().emplace_back(Assign{made, initial, true});
    return made;
}

void Builder::assign(const Value& target, const Value& value) { steps().emplace_back(Assign{target, value}); }

Value Builder::memory(const Value& size, Allocate::Placement placement) {
    Value made = new_variable("char*", "host");
    steps().emplace_back(Allocate{made, size, placement});
    return made;
}

Value Builder::noise(size_t size, Allocate::Placement placement) {
    Value made = memory(size, placement);
    scopes_.back().noisy.push_back({made, {}, size, new_noise(), 0});
    store(made, size, content_of(made));
    return made;
}

Content Builder::new_noise() { return {static_cast<uint32_t>(random.below(100000))}; }

Bytes Builder::random_bytes(size_t size) {
    Bytes bytes(size);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.bits());
    return bytes;
}

const Builder::Noisy* Builder::noisy(const Value& made) const {
    for (const Scope& scope : scopes_) {
        for (const Noisy& each : scope.noisy) {
            if (each.made.is_same(made)) return &each;
        }
    }
    return nullptr;
}

Content Builder::content_of(const Value& made) const {
    if (noisy(made) == nullptr) throw std::logic_error(made->name + " was given no noise");
    return noisy(made)->content;
}

size_t Builder::size_of(const Value& made) const { return noisy(made) == nullptr ? 0 : noisy(made)->size; }

void Builder::store(const Value& address, const Value& size, const Content& content) {
    steps().emplace_back(Store{address, size, content});
}

void Builder::expect(const Value& condition, std::string about, std::string doubt) {
    steps().emplace_back(
        Expect{condition, std::move(about), Expect::Otherwise::GoOn, Expect::When::Now, std::move(doubt)});
}

void Builder::require(const Value& condition, std::string about, std::string doubt) {
    steps().emplace_back(
        Expect{condition, std::move(about), Expect::Otherwise::Stop, Expect::When::Now, std::move(doubt)});
}

void Builder::assume(const Value& condition, const std::string& what) {
    steps().emplace_back(Expect{condition, "needs " + what, Expect::Otherwise::Skip});
}

void Builder::await(const Value& condition, std::string about, std::string doubt) {
    steps().emplace_back(Expect{condition, std::move(about), Expect::Otherwise::Stop,
                                Expect::When::Eventually, std::move(doubt)});
}

void Builder::expect_to_stay(const Value& condition, std::string about, std::string doubt) {
    steps().emplace_back(Expect{condition, std::move(about), Expect::Otherwise::GoOn,
                                Expect::When::Throughout, std::move(doubt)});
}

void Builder::expect_bytes(const Value& address, const Value& size, const Content& content, std::string about,
                           std::string doubt) {
    steps().emplace_back(ExpectBytes{address, size, content, std::move(about), std::move(doubt)});
}

void Builder::expect_results(const Value& address, std::shared_ptr<const Examiner> examiner) {
    steps().emplace_back(ExpectResults{address, std::move(examiner)});
}

void Builder::expect_in_buffer(const Value& buffer, size_t offset, size_t size, const Content& content,
                               std::string about) {
    const Value copy = memory(size);
    // A read that does nothing must not leave what happens to be right.
    store(copy, size, {content.seed + 1});
    call("clEnqueueReadBuffer", {queue(), buffer, CL_TRUE, offset, size, copy});
    expect_bytes(copy, size, content, std::move(about));
}

void Builder::expect_nothing_changed() {
    const Scope scope = scopes_.back();
    for (const Noisy& each : scope.noisy) {
        if (each.context.is_null()) continue;
        const bool is_readable = (each.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0;
        const bool is_held =
            std::ranges::any_of(scope.owned, [&](const Owned& one) { return one.object.is_same(each.made); });
        // A mapped object may not be used, and a sub-buffer's parent is mapped with it.
        if (is_readable && is_held && scope.mappings.empty() && each.context.is_same(context()))
            expect_in_buffer(each.made, 0, each.size, each.content, "a buffer after the refused call");
    }
    for (const Noisy& each : scope.noisy) {
        if (each.context.is_null())
            expect_bytes(each.made, each.size, each.content, "host memory after the refused call");
    }
}

void Builder::open_scope() {
    scopes_.push_back({scopes_.back().context, scopes_.back().queue, scopes_.back().programs});
}

void Builder::close_scope() {
    tidy_up();
    scopes_.pop_back();
}

void Builder::scope(const std::function<void()>& body) {
    open_scope();
    body();
    close_scope();
}

void Builder::scenario(const std::function<void()>& body) {
    const size_t index = scenarios_++;
    if (!focus_.holds(index)) return;
    const Random outer = std::exchange(random, Random(seed_, text("{} {}", case_id_, index)));
    steps().emplace_back(Scenario{index});
    scope(body);
    random = outer;
}

Sequence Builder::steps_of(const std::function<void()>& body) {
    Sequence before = std::exchange(steps(), {});
    body();
    return std::exchange(steps(), std::move(before));
}

void Builder::repeat(const Value& count, const std::function<void(const Value&)>& body) {
    const Value index = new_variable("int64_t", "index");
    Sequence inside = steps_of([&] { scope([&] { body(index); }); });
    steps().emplace_back(Repeat{index, count, std::move(inside)});
}

void Builder::when(const Value& condition, const std::function<void()>& body) {
    Sequence inside = steps_of([&] { scope(body); });
    steps().emplace_back(Repeat{{}, condition, std::move(inside)});
}

void Builder::threads(size_t count, const std::function<void(size_t)>& body) {
    Threads all;
    for (size_t thread = 0; thread < count; ++thread)
        all.bodies.push_back(steps_of([&] { scope([&] { body(thread); }); }));
    steps().emplace_back(std::move(all));
}

void Builder::remark(std::string words) { steps().emplace_back(Remark{std::move(words)}); }

Value Builder::shared(const std::function<Value()>& body) {
    const bool was_sharing = std::exchange(is_sharing_, true);
    // What is shared draws nothing from the stream of the case that happens to be first.
    const bool overwrote = std::exchange(overwrites_arguments, false);
    Value made = body();
    is_sharing_ = was_sharing;
    overwrites_arguments = overwrote;
    return made;
}

void Builder::write_case(const std::string& id, const Context& context,
                         const std::function<void(Builder&)>& write) {
    case_id_ = id;
    seed_ = context.seed;
    level = context.level;
    focus_ = context.focus.steps;
    items = context.focus.items;
    cuts = context.focus.cuts;
    avoided = context.avoided;
    caveat.clear();
    scenarios_ = 0;
    random = Random(seed_, id);
    scope([&] { write(*this); });
    overwrites_arguments = false;
    cuts = {};
    avoided = {};
}

Sequence Builder::take_shared() { return std::exchange(shared_steps_, {}); }

Sequence Builder::take() {
    Sequence all = take_shared();
    std::ranges::move(steps_, std::back_inserter(all));
    steps_.clear();
    return all;
}

void Builder::end() { tidy_up(); }

Builder Builder::borrowing() const {
    Builder borrower = *this;
    borrower.scopes_.front().owned.clear();
    return borrower;
}

}  // namespace clcheck::host
