"""Lists the functions and constants of the OpenCL headers at hand, as macro calls for api.cpp.

usage: list_api.py OUTPUT COMPILER [FLAG...]
"""

import re
import subprocess
import sys
from pathlib import Path

HEADERS = "#define CL_TARGET_OPENCL_VERSION 300\n#include <CL/cl_icd.h>\n"
NUMBER = r"\(?-?(?:0x[0-9A-Fa-f]+|\d+)(?: << \d+)?\)?|CL_TRUE|CL_FALSE"


def parameter_names(parameters):
    """A callback is written `void (*name)(its own parameters)`."""
    flat = re.sub(r"\(\s*\*\s*(\w+)\s*\)\s*\([^()]*\)", r" \1", parameters)
    return [name for name in re.findall(r"(\w+)\s*(?:\[\w*\])?\s*(?:,|$)", flat) if name != "void"]


def main(output, *compiler):
    text = subprocess.run([*compiler, "-E", "-dD", "-P", "-x", "c", "-"], input=HEADERS, stdout=subprocess.PIPE,
                          text=True, check=True).stdout
    code = re.sub(r"(?m)^#.*", "", text)
    table = re.search(r"struct _cl_icd_dispatch\s*{(.*?)}", code, re.S)[1]
    entries = set(re.findall(r"(\w+)\s*;", table))
    declared = dict(re.findall(r"\bextern\s[\w\s*]*?\b(cl[A-Z]\w+)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", code))
    lines = [f'{"ENTRY" if name in entries else "EXTENSION"}({name}, "{" ".join(parameter_names(parameters))}")'
             for name, parameters in declared.items()]
    lines += [f"CONSTANT({name})" for name in re.findall(rf"(?m)^#define (CL_\w+) (?:{NUMBER}) *$", text)]
    Path(output).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
