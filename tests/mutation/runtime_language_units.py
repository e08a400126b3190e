"""Faults and oddities of initialisers, linking, the preprocessor, names and diagnostics."""

from mutation import Runtime, bend, instead


def predefined(lines):
    return instead("kernel void answer", r"\0", prelude=lines + "\n#line 1")


def misparsed(find, replace):
    return bend("clBuildProgram", "rewrite", argument="options", find=find, replace=replace)


VALUES = "language.initialisers.constant_strings_and_bools"
ADDRESSES = "language.initialisers.constant_addresses"
PRIVATE = "language.initialisers.private_objects"
STATIC = "language.linking.static_names"
ITEMS = "language.linking.work_items_in_units"
DEFINED = ["language.preprocessor.defined_names", "language.preprocessor.joined_definitions"]
WARNINGS = ["language.preprocessor.warned_under_werror", "language.preprocessor.clean_under_werror"]
FEATURES = "language.preprocessor.guarded_features"
LONG = "language.names.long_identifiers"
FOREIGN = "language.names.tool_names"
VECTORS = "language.diagnostics.vector_errors"
REFUSED = {"code": "CL_BUILD_PROGRAM_FAILURE"}

FAULTS = [
    Runtime(VALUES, "a bool is initialised as a byte", instead(r"\bbool\b", "uchar")),
    Runtime(VALUES, "a string loses the top bit of a letter", instead(r"\\377", r"\\177")),
    Runtime(ADDRESSES, "an address in an initialiser loses its offset",
            instead(r"&(\w+_a)\[\d\]|(\w+_a) \+ \d", r"\1\2")),
    Runtime(PRIVATE, "the designator of a first entry is ignored", instead(r"\{\[\d+\] = ", "{")),
    Runtime(STATIC, "a static function is taken for an external one", instead(r"static (uint \w+_own)", r"\1")),
    Runtime(ITEMS, "a barrier in another unit is lost", instead(r"barrier\(\w+\);", "")),
    Runtime(DEFINED, "a macro without a value is 0", misparsed(r"(-D \w+)( |$)", r"\1=0\2")),
    Runtime(DEFINED, "a word of one letter among the options ends the process",
            bend("clBuildProgram", "abort", when={"options": {"matches": r" \w( |$)"}})),
    Runtime(WARNINGS, "-Werror is ignored", misparsed("-Werror", "")),
    Runtime(FEATURES, "a claimed extension has no macro", predefined("#undef cl_khr_global_int32_base_atomics")),
    Runtime("language.preprocessor.searched_folders", "-I is ignored", misparsed(r"-I +\S+", "")),
    Runtime(LONG, "only 30 letters of a name count", instead(r"\b(f\d+_\w{27})\w+", r"\1")),
    Runtime(FOREIGN, "the host compiler's macro is defined", predefined("#define linux 1")),
    Runtime(VECTORS, "a build with an error succeeds",
            bend("clBuildProgram", "error", when=REFUSED, code="CL_SUCCESS")),
    Runtime(VECTORS, "a build with an error ends the process", bend("clBuildProgram", "abort", when=REFUSED)),
    Runtime(VECTORS, "every build fails", {"action": "build-error"}),
]

ODDITIES = [
    Runtime(DEFINED, "-D needs its blank, as the specification says",
            bend("clBuildProgram", "error", when={"options": {"matches": r"-D\w"}}, code="CL_INVALID_BUILD_OPTIONS")),
    Runtime(WARNINGS, "the compiler warns of every program", predefined("#warning of everything")),
    Runtime(FOREIGN, "the driver has macros with reserved names", predefined("#define __linux 1\n#define _Entry 2")),
]
