#include "test_conformance/builds/spir_v.hpp"

#include <cstring>

namespace clcheck::builds {
namespace {

enum class Op : uint8_t {
    Source = 3,
    ExtInstImport = 11,
    MemoryModel = 14,
    EntryPoint = 15,
    Capability = 17,
    TypeVoid = 19,
    TypeBool = 20,
    TypeInt = 21,
    TypePointer = 32,
    TypeFunction = 33,
    Constant = 43,
    SpecConstantFalse = 49,
    SpecConstant = 50,
    Function = 54,
    FunctionParameter = 55,
    FunctionEnd = 56,
    Store = 62,
    InBoundsPtrAccessChain = 70,
    Decorate = 71,
    UConvert = 113,
    Select = 169,
    Label = 248,
    Return = 253
};

class Assembler {
  public:
    uint32_t new_id() { return bound_++; }

    // A name is the last operand.
    void add(Op op, Words operands = {}, std::string_view name = {}) {
        if (!name.empty()) {
            const size_t start = operands.size();
            operands.resize(start + name.size() / 4 + 1);
            std::memcpy(&operands[start], name.data(), name.size());
        }
        words_.push_back(static_cast<uint32_t>(operands.size() + 1) << 16 | static_cast<uint32_t>(op));
        words_.insert(words_.end(), operands.begin(), operands.end());
    }

    uint32_t type(Op op, Words operands = {}) {
        operands.insert(operands.begin(), bound_);
        add(op, operands);
        return new_id();
    }

    uint32_t value(Op op, uint32_t type, Words operands = {}) {
        operands.insert(operands.begin(), {type, bound_});
        add(op, operands);
        return new_id();
    }

    Bytes module() const {
        constexpr uint32_t magic = 0x07230203;
        constexpr uint32_t version = 0x00010000;
        Words all = {magic, version, 0, bound_, 0};
        all.insert(all.end(), words_.begin(), words_.end());
        return bytes_of(all);
    }

  private:
    Words words_;
    uint32_t bound_ = 1;
};

}  // namespace

Bytes answer_module(unsigned address_bits, uint32_t literal) {
    constexpr uint32_t addresses = 4, kernels = 6, int8 = 39, opencl_memory = 2, kernel_model = 6,
                       opencl_c = 3, spec_id = 1, cross_workgroup = 5, aligned_access = 2;
    Assembler a;
    const uint32_t answer = a.new_id();
    const uint32_t word = a.new_id();
    const uint32_t truth = a.new_id();
    const uint32_t byte = a.new_id();
    for (const uint32_t capability : {addresses, kernels, int8}) a.add(Op::Capability, {capability});
    a.add(Op::ExtInstImport, {a.new_id()}, "OpenCL.std");
    a.add(Op::MemoryModel, {address_bits / 32, opencl_memory});
    a.add(Op::EntryPoint, {kernel_model, answer}, "answer");
    a.add(Op::Source, {opencl_c, 102000});
    a.add(Op::Decorate, {word, spec_id, word_id});
    a.add(Op::Decorate, {truth, spec_id, truth_id});
    a.add(Op::Decorate, {byte, spec_id, byte_id});

    const uint32_t void_type = a.type(Op::TypeVoid);
    const uint32_t bool_type = a.type(Op::TypeBool);
    const uint32_t byte_type = a.type(Op::TypeInt, {8, 0});
    const uint32_t word_type = a.type(Op::TypeInt, {32, 0});
    const uint32_t pointer_type = a.type(Op::TypePointer, {cross_workgroup, word_type});
    const uint32_t kernel_type = a.type(Op::TypeFunction, {void_type, pointer_type});
    Words numbers;
    for (uint32_t number = 0; number < 4; ++number)
        numbers.push_back(a.value(Op::Constant, word_type, {number}));
    const uint32_t fixed = a.value(Op::Constant, word_type, {literal});
    a.add(Op::SpecConstant, {word_type, word, default_word});
    a.add(Op::SpecConstantFalse, {bool_type, truth});
    a.add(Op::SpecConstant, {byte_type, byte, default_byte});

    a.add(Op::Function, {void_type, answer, 0, kernel_type});
    const uint32_t out = a.value(Op::FunctionParameter, pointer_type);
    a.add(Op::Label, {a.new_id()});
    const Words results = {fixed, word, a.value(Op::Select, word_type, {truth, numbers[1], numbers[0]}),
                           a.value(Op::UConvert, word_type, {byte})};
    for (size_t index = 0; index < results.size(); ++index) {
        const uint32_t place = a.value(Op::InBoundsPtrAccessChain, pointer_type, {out, numbers[index]});
        a.add(Op::Store, {place, results[index], aligned_access, 4});
    }
    a.add(Op::Return);
    a.add(Op::FunctionEnd);
    return a.module();
}

Value module_program(Builder& b, uint32_t literal) {
    Builder::need(b.capabilities().spir_v_version > 0 && b.capabilities().has_compiler, "SPIR-V");
    const Bytes module = answer_module(b.capabilities().address_bits, literal);
    return b.call(b.version() >= 210 ? "clCreateProgramWithIL" : "clCreateProgramWithILKHR",
                  {b.context(), data(module), module.size()});
}

}  // namespace clcheck::builds
