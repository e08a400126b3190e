"""A change to one overload of a driver, made by rewriting the generated source."""

import re
from dataclasses import dataclass


@dataclass
class Mutation:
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
        return {"action": "rewrite", "find": self.find, "replace": f"\\1mutant({operands});",
                "prelude": f"{result} mutant({parameters} {{ {statements} }}"}


def infix(symbol):
    """An operand is a variable, or a constant whose spaces are all inside parentheses."""
    return rf"(\w+|\(.*\)) {re.escape(symbol)} (\w+|\(.*\))"


@dataclass
class Rewrite:
    """A change to the kernel of a case that is no single call."""

    overload: str
    what: str
    find: str
    replace: str
    # What the driver is given first, where it may lack the feature.
    emulation: object = None
    level: str = "quick"

    def as_fault(self):
        return {"action": "rewrite", "find": self.find, "replace": self.replace}
