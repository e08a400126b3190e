#include "test_conformance/vload_vstore/access.hpp"

#include "harness/base/text.hpp"
#include "test_conformance/vload_vstore/block.hpp"

namespace clcheck {
namespace {

// Without cl_khr_fp16 only pointers to half may be declared.
Type backing_type(const VectorAccess& access) {
    return access.stored != access.value.element ? Type::UShort : access.stored;
}

std::string block_type(const VectorAccess& access) {
    return text("{}_x{}", name_of(backing_type(access)), Block(access).size());
}

std::string body_of(const VectorAccess& access) {
    const std::string block = block_type(access);
    const std::string_view home = access.space == Space::Constant ? "constant" : "global";
    const std::string_view constness = access.is_store ? "" : "const ";
    const std::string_view memory = access.is_store ? "$out0" : "$in1";
    const std::string home_block = text("(({} {}{}*){})[i]", home, constness, block, memory);
    const auto pointer = [&](std::string_view space, std::string_view to) {
        return text("({} {}{}*){}", space, constness, name_of(access.stored), to);
    };
    const bool generic = access.space == Space::Generic;

    std::string body = "global const uchar* place = $in0 + 3 * i;\n";
    std::string base = pointer(home, memory);
    std::string offset = "place[1]";
    std::string copy_back;
    if (access.space == Space::Local || generic) {
        body += text("local {0}* shared = (local {0}*)$local;\n*shared = {1};\n", block, home_block);
        base = pointer("local", "shared->e");
        copy_back = home_block + " = *shared;\n";
    }
    if (access.space == Space::Private || generic) {
        const unsigned alignment = VectorType{access.stored, access.is_aligned ? access.stride() : 1}.size();
        body += text("{} own __attribute__((aligned({}))) = {};\n", block, alignment, home_block);
        base = pointer("private", "own.e");
        copy_back = home_block + " = own;\n";
    }
    if (generic) {
        body += text("{}{}* any = {};\n", constness, name_of(access.stored),
                     pointer("global", home_block + ".e"));
        body += text("if (place[2] == 1) any = {};\nif (place[2] == 2) any = {};\n",
                     pointer("local", "shared->e"), base);
        base = "any";
        copy_back = text("if (place[2] == 1) {0} = *shared;\nif (place[2] == 2) {0} = own;\n", home_block);
    } else if (copy_back.empty()) {
        offset += text(" + {} * i", Block(access).size() / access.stride());
    }

    const std::string location = text("{}, {} + place[0]", offset, base);
    if (access.is_store) {
        return text("{}const {} value = {};\n{}(value, {});\n{}", body, access.value.name(),
                    load_item(access.value, "$in1", access.value.width), access.function, location,
                    copy_back);
    }
    return text("{}const {} value = {}({});\n{}", body, access.value.name(), access.function, location,
                store_item(access.value, "$out0", "value"));
}

// Finite and nonzero in every floating type, so that no copy may change it.
Column filler(Type type, size_t count, Random& random) {
    Column column(type, count);
    const uint64_t exponent_top = top_bit_of(type) >> 1;
    for (size_t index = 0; index < count; ++index)
        column.set(index, (random.bits() & ~exponent_top) | exponent_top >> 1);
    return column;
}

void add_load(Step& step, const VectorAccess& access, const std::shared_ptr<const Column>& values,
              const Transfer& transfer, Random& random) {
    const Block block(access);
    const unsigned width = access.value.width;
    auto memory = std::make_shared<Column>(filler(access.stored, step.items * block.size(), random));
    auto loaded = std::make_shared<Expectation>(access.value.element, values->size());
    for (size_t item = 0; item < step.items; ++item) {
        const size_t start = block.start(item);
        for (unsigned lane = 0; lane < width; ++lane) {
            const Scalar value = (*values)[item * width + lane];
            memory->set(start + lane, value.bits);
            loaded->set(item * width + lane, transfer(value));
        }
    }
    loaded->allowed = [values, transfer](size_t index) { return transfer((*values)[index]); };
    step.inputs.push_back(
        {memory, block.size(), access.space == Space::Constant ? Space::Constant : Space::Global});
    step.outputs = {{loaded, width}};
    step.origin = [access, values, width](size_t, size_t index) {
        return Origin{text("{} at {}", describe((*values)[index]), describe_place(access, index / width)),
                      static_cast<unsigned>(index % width)};
    };
}

void add_store(Step& step, const VectorAccess& access, const std::shared_ptr<const Column>& values,
               const Transfer& transfer, Random& random) {
    const Block block(access);
    const unsigned width = access.value.width;
    auto memory = std::make_shared<Expectation>(access.stored, step.items * block.size());
    memory->likely = memory->poison = filler(access.stored, memory->counts.size(), random);
    for (size_t item = 0; item < step.items; ++item) {
        const size_t start = block.start(item);
        for (unsigned lane = 0; lane < width; ++lane)
            memory->set(start + lane, transfer((*values)[item * width + lane]));
    }
    // Past the width, and by wrapping before lane 0, lie the neighbours.
    const auto lane_of = [block](size_t index) { return index - block.start(index / block.size()); };
    memory->allowed = [=, &before = memory->poison](size_t index) {
        const size_t lane = lane_of(index);
        if (lane < width) return transfer((*values)[index / block.size() * width + lane]);
        // vstorea_half3 may write the fourth element.
        return lane < access.stride() ? Allowed::anything(access.stored) : Allowed::bits(before[index]);
    };
    step.inputs.push_back({values, width});
    step.outputs = {{memory, block.size()}};
    step.origin = [=](size_t, size_t index) {
        const size_t item = index / block.size();
        const size_t lane = lane_of(index);
        if (lane >= width) {
            return Origin{text("{}; element {} of the block changed", describe_place(access, item),
                               index % block.size())};
        }
        return Origin{
            text("{} to {}", describe((*values)[item * width + lane]), describe_place(access, item)),
            static_cast<unsigned>(lane)};
    };
}

}  // namespace

std::string describe_place(const VectorAccess& access, size_t item) {
    const Block::Placement place = Block(access).placement(item);
    const Space space = access.space == Space::Generic ? generic_targets.at(place.target) : access.space;
    return text("offset {} from element {} of a block in {} memory", place.offset, place.shift,
                name_of(space));
}

Step access_step(const VectorAccess& access, Column values, const Transfer& transfer, Random& random) {
    while (values.size() % access.value.width != 0) values.push(values[random.below(values.size())].bits);
    const Block block(access);
    Step step;
    step.body = body_of(access);
    step.items = values.size() / access.value.width;
    if (access.space != Space::Global && access.space != Space::Constant) {
        step.declarations = {text("typedef struct {{ {} e[{}]; }} {};", name_of(backing_type(access)),
                                  block.size(), block_type(access))};
    }
    if (access.space == Space::Local || access.space == Space::Generic)
        step.local = {backing_type(access), block.size()};

    auto places = std::make_shared<Column>(Type::UChar, 3 * step.items);
    for (size_t item = 0; item < step.items; ++item) {
        const Block::Placement place = block.placement(item);
        places->set(3 * item, place.shift);
        places->set(3 * item + 1, place.offset);
        places->set(3 * item + 2, place.target);
    }
    step.inputs = {{places, 3}};
    const auto add = access.is_store ? add_store : add_load;
    add(step, access, std::make_shared<const Column>(std::move(values)), transfer, random);
    return step;
}

}  // namespace clcheck
