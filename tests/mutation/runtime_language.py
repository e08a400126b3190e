"""Miscompiles of control flow, arguments, calls, private data and aliasing, and of values that cross a barrier."""

from mutation import Runtime, instead

BARRIER = r"\w*barrier\(.*\);"
BRANCHES = "barriers.live_from_branch"
MEMORY = "barriers.live_from_global_memory.mixed_types.straight"
FALLING = "language.control_flow.switch_falling_through.between_barriers"
RECORDS = "language.kernel_arguments.nested_struct.read_through_an_index"

FAULTS = [
    Runtime(BRANCHES, "after a barrier, a value that if/else chose is always that of the else",
            instead(rf"\}} else \{{\n *(x\d+ = .*;)\n(?:.*\n)*? *{BARRIER}", r"\0 \1")),
    Runtime(BRANCHES, "a group keeps one copy of a value that if/else chose",
            instead(r"(?m)^    (uint x\d+;)", r"volatile local \1")),
    Runtime(MEMORY, "a load is repeated after the barrier",
            instead(rf"(x\d+ = q\d+\[.*\];)\n(?:.*\n)*? *{BARRIER}", r"\0 \1")),
    Runtime(FALLING, "no case falls through", instead(r";\n *(case \d+|default):", r"; break; \1:")),
    Runtime("language.control_flow.do_loop.between_barriers", "do tests its condition before the first turn",
            instead(r"do \{(\n(?:.*\n)*? *)\} while \(\+\+(k\d+)( < .*)\);", r"for (; \2\3; ++\2) {\1}")),
    Runtime("language.kernel_arguments.packed_struct.read_through_an_index", "an argument is read as if not packed",
            instead(r"(typedef struct) __attribute__\(\(packed\)\) (\{.*)\} ", r"\1 \2} ")),
    Runtime("language.calls.small_struct.changed_by_callee", "a callee changes the caller's struct, not its copy",
            instead(r"(_T\d+ a\d+, private \w+\* (a\d+)\) \{\n(?:.*\n)*? *)(a\d+)(\.m.*;)", r"\1\3\4 *\2 = \3;")),
    Runtime("language.private_data.odd_bytes.across_barriers", "the work-items of a group share a private array",
            instead(r"(?m)^    (uchar x\d+\[)", r"local \1")),
    Runtime("language.aliasing.union_views.in_private_memory", "the members of a union do not overlap",
            instead("typedef union", "typedef struct")),
]

ODDITIES = [
    Runtime(RECORDS, "every private number is kept in memory", instead(r"(?m)^    (uint v\d+ =)", r"volatile \1")),
    Runtime(BRANCHES, "a barrier waits twice", instead(BARRIER, r"\0 \0")),
]
