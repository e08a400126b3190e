// The cases that every query gets.
#include "harness/base/text.hpp"
#include "harness/host/api.hpp"

namespace clcheck::host {
namespace {

// Room past the answer, in which a driver that writes too much shows.
constexpr size_t spare_bytes = 64;

class Query {
  public:
    Query(const Function& function, MakeCall make, cl_uint name, std::string_view type)
        : function_(&function),
          make_(std::move(make)),
          name_(name),
          is_array_(type.ends_with("[]")),
          type_(type.substr(0, type.find('['))) {}

    void judge_value(Builder& b, const Described::Check& check) const {
        Reply reply{{}, {}, {}, ask(b)};
        reply.size = size_of_answer(b, reply.call);
        reply.data = b.memory(reply.size + spare_bytes + 1);
        const Content noise = b.new_noise();
        b.store(reply.data, reply.size + spare_bytes, noise);
        b.call(function_->name, with(reply.call, reply.size, reply.data));
        const Value spare = b.memory(reply.size + spare_bytes);
        b.store(spare, reply.size + spare_bytes, noise);
        b.expect(same_bytes(reply.data + reply.size, spare + reply.size, spare_bytes),
                 "the bytes past the room for the answer");
        b.store(reply.data + reply.size, spare_bytes, Content::repeating({0}));
        if (is_text())
            b.expect(length_of(reply.data) < reply.size,
                     "the length of the text, which must end within its size");
        reply.count = reply.size / element_bytes();
        if (!is_array_) reply.value = b.variable(type_, load(type_, reply.data));
        if (check) check(b, reply);
    }

    void judge_size(Builder& b) const {
        const Named call = ask(b);
        const Value size = size_of_answer(b, call);
        const Value room = b.memory(size + spare_bytes + 1);
        const Value again = b.variable("size_t", -1, "size");
        b.call(function_->name, with(call, size + spare_bytes, room, address_of(again)));
        b.expect(again == size, "the size that comes with the answer, given more room than it needs");
        if (is_text()) {
            b.expect(length_of(room) + 1 == size, "the length of the text with its end",
                     "the size of a text need not end at its first zero byte, but programs rely on that");
        }
    }

    void judge_short_buffer(Builder& b) const {
        const Named call = ask(b);
        const Value size = size_of_answer(b, call);
        b.when(size > 0, [&] {
            const Value room = b.memory(size);
            b.assign(load("cl_uchar", room, size - 1), 0xa5);
            b.attempt(function_->name, with(call, size - 1, room), CL_INVALID_VALUE);
            b.expect(load("cl_uchar", room, size - 1) == 0xa5, "the byte past the short buffer");
        });
    }

    void judge_null_outputs(Builder& b) const {
        const Named call = ask(b);
        b.call(function_->name, with(call, 0, nullptr));
        // The size counts only where there is a buffer.
        const Value size = b.variable("size_t", -1, "size");
        b.call(function_->name, with(call, 1, nullptr, address_of(size)));
        b.expect(size == size_of_answer(b, call), "the size, asked with room for 1 byte and no buffer");
    }

  private:
    bool is_text() const { return is_array_ && type_ == "char"; }
    size_t element_bytes() const {
        return type_ == "cl_name_version" ? sizeof(cl_name_version) : bytes_of_type(type_);
    }

    Named ask(Builder& b) const {
        Named call{function_, make_(b)};
        call.arguments.resize(function_->parameters.size());
        call["param_name"] = name_;
        return call;
    }

    static Arguments with(Named call, const Value& room, const Value& address, const Value& size = {}) {
        call["param_value_size"] = room;
        call["param_value"] = address;
        call["param_value_size_ret"] = size;
        return call.arguments;
    }

    Value size_of_answer(Builder& b, const Named& call) const {
        Value size = b.variable("size_t", -1, "size");
        b.call(function_->name, with(call, 0, nullptr, address_of(size)));
        if (!is_array_) {
            b.require(size == element_bytes(), text("the size of a {}", type_));
        } else {
            b.require(
                size >= (is_text() ? 1 : 0) && size <= Answer::most_bytes && size % element_bytes() == 0,
                text("the size of an array of {}", type_));
        }
        return size;
    }

    const Function* function_;
    MakeCall make_;
    cl_uint name_;
    bool is_array_;
    std::string type_;
};

}  // namespace

Described& Described::query(cl_uint name, std::string_view type, std::string rule, Check check) {
    const std::string subject =
        constant_name(function_.parameters[function_.place_of("param_name")].type, name);
    if (subject.empty())
        throw std::logic_error(text("constants.def lacks the query {:#x} of {}", name, function_.name));
    const auto asked = std::make_shared<const Query>(function_, valid_, name, type);
    const auto add = [&](const char* situation, std::string statement, std::function<void(Builder&)> write) {
        return &api_.add(function_.name, subject, situation, std::move(statement), std::move(write));
    };
    last_ = {add("value", text("{} {}", subject, rule),
                 [asked, check = std::move(check)](Builder& b) { asked->judge_value(b, check); }),
             add("size", "param_value_size_ret is the actual size of the answer",
                 [asked](Builder& b) { asked->judge_size(b); }),
             add("short_buffer", "a buffer that is smaller than the answer gives CL_INVALID_VALUE",
                 [asked](Builder& b) { asked->judge_short_buffer(b); }),
             add("null_outputs", "param_value and param_value_size_ret are ignored where they are null",
                 [asked](Builder& b) { asked->judge_null_outputs(b); })};
    return *this;
}

}  // namespace clcheck::host
