"""Changes to a driver: to one overload, by rewriting the generated source, or to its host API."""

import re
from dataclasses import dataclass


class OfKernels:
    steers = False

    @property
    def selectors(self):
        return (f"{self.overload}.{'*' if self.level == 'quick' else self.variant}",)

    @property
    def setting(self):
        return self.emulation.setting if self.emulation else {}


@dataclass
class Mutation(OfKernels):
    # A case id without its variant.
    overload: str
    what: str
    # The function that stands in for the built-in: "result(parameters)" and its statements or its expression.
    declaration: str
    body: str
    variant: str = r"\w+"
    # For an operator or a swizzle: how the source writes it, with a group for each operand.
    written: str = r"\w+\((.*)\)"
    level: str = "quick"
    emulation = None

    @property
    def find(self):
        return rf"(// {re.escape(self.overload)}\.{self.variant}\n(?:.*\n)*? *const \w+ r = ){self.written};"

    def as_fault(self):
        result, parameters = self.declaration.split("(", 1)
        statements = self.body if "return" in self.body else f"return {self.body};"
        operands = ", ".join(f"\\{group + 2}" for group in range(re.compile(self.written).groups))
        return instead(self.find, f"\\1mutant({operands});", f"{result} mutant({parameters} {{ {statements} }}")


def infix(symbol):
    """An operand is a variable, or a constant whose spaces are all inside parentheses."""
    return rf"(\w+|\(.*\)) {re.escape(symbol)} (\w+|\(.*\))"


@dataclass
class Rewrite(OfKernels):
    """A change to the kernel of a case that is no single call."""

    overload: str
    what: str
    find: str
    replace: str
    # What the driver is given first, where it may lack the feature.
    emulation: object = None
    level = "quick"

    def as_fault(self):
        return instead(self.find, self.replace)


class Runtime:
    """A change to the host API or the compiler, as faults of the layer, and the selectors of the cases to meet it.

    With `steers` the run gets the known bugs. With `most_commands` the failure must be reduced to so many.
    """

    def __init__(self, selectors, what, *faults, level="quick", steers=False, most_commands=None):
        self.steers, self.most_commands = steers, most_commands
        self.selectors = (selectors,) if isinstance(selectors, str) else tuple(selectors)
        self.what, self.faults, self.level = what, list(faults), level
        self.setting = {}


def instead(find, replace, prelude=""):
    """A compiler that takes some source for another."""
    return {"action": "rewrite", "find": find, "replace": replace, "prelude": prelude}


def bend(call, action="change", **details):
    """A fault of an API function. tests/fault_layer/README.md has the words."""
    return {"call": call, "action": action, **details}
