"""Starts clcheck, on a driver that the fault layer may spoil, and reads what it leaves."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLCHECK = Path(os.environ.get("CLCHECK", ROOT / "build/clcheck")).resolve()
LAYER = Path(os.environ.get("CLCHECK_FAULT_LAYER", ROOT / "build/tests/libfault_layer.so")).resolve()
PATIENCE = 300
# A sanitizer's own exit code, 1, would pass for a verdict. LLVM replaces the signal stack that ASan would free.
SANITIZERS = {"ASAN_OPTIONS": "exitcode=66:use_sigaltstack=0", "UBSAN_OPTIONS": "exitcode=66:halt_on_error=1",
              "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{ROOT}/tests/e2e/driver_leaks.txt'"}
IS_SANITIZED = CLCHECK.exists() and any(name in CLCHECK.read_bytes() for name in (b"__asan_init", b"__tsan_init"))

# Cheap cases of one pack.
SCALAR, PAIR, QUAD = TRIO = [f"integer.popcount.uchar{width}.buffer" for width in ("", "2", "4")]


def fault(action, *cases, **details):
    """A fault of the programs that hold all these cases. tests/fault_layer/README.md has the details."""
    return {"action": action, "match": [re.escape(f"// {case}") + r"\b" for case in cases], **details}


def rewrite(find, replace, *cases, **details):
    return fault("rewrite", *cases, find=find, replace=replace, **details)


def wrong_lane(*cases, **details):
    """Spoils lane 2 of QUAD."""
    return rewrite(r"const uchar4 r = popcount\(\w+\)", r"\0 + (uchar4)(0, 0, 1, 0)", *cases, **details)


def wrong_value(inputs, allowed, actual):
    """A result for `Clcheck.stored`."""
    return {"status": "Fail", "reason": "1 of 9 values wrong", "cause": "gives wrong results", "values": 9, "wrong": 1,
            "mismatches": [{"inputs": inputs, "lane": 0, "allowed": allowed, "actual": actual, "step": 0, "item": 0,
                            "lanes": [inputs]}]}


def pinned_driver(folder, cache):
    """The variables that pin the device: PoCL where it is installed, unless the caller has chosen a driver.

    That PoCL keeps its compiled kernels in `cache`, unless CLCHECK_TEST_CACHE is unset again.
    """
    pocl = Path("/etc/OpenCL/vendors/pocl.icd")
    if not pocl.exists() or "OCL_ICD_VENDORS" in os.environ or "OCL_ICD_FILENAMES" in os.environ:
        return {}
    library, front = pocl.read_text().strip(), folder / "libcaching_pocl.so"
    subprocess.run(["cc", "-shared", "-fPIC", Path(__file__).with_name("caching_pocl.c"), "-o", front,
                    "-Wl,--no-as-needed", library if "/" in library else f"-l:{library}"], check=True)
    (folder / pocl.name).write_text(f"{front}\n")
    return {"OCL_ICD_VENDORS": f"{folder}/", "CLCHECK_TEST_CACHE": cache}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Run:
    def __init__(self, process, out):
        self.code, self.stdout, self.stderr, self.out = process.returncode, process.stdout, process.stderr, out

    def __repr__(self):
        return f"exit {self.code}\n{self.stdout}{self.stderr}"

    @property
    def results(self):
        lines = [json.loads(line) for line in (self.out / "results.jsonl").read_text().splitlines()]
        results = {line["id"]: line for line in lines}
        assert len(results) == len(lines)
        return results

    @property
    def statuses(self):
        return {case: result["status"] for case, result in self.results.items()}

    @property
    def csv(self):
        """The statuses in results.csv."""
        return dict(line.split(",")[:2] for line in (self.out / "results.csv").read_text().splitlines())

    @property
    def record(self):
        return json.loads((self.out / "run.json").read_text())


class Clcheck:
    """Its methods take `faults` and `device` for the layer, and `env`, where None unsets a variable."""

    def __init__(self, folder, driver):
        self.folder, self.driver = folder, driver
        self.paths = 0
        self.started = []
        self.fault_file = None

    def new_path(self, stem):
        self.paths += 1
        return self.folder / f"{stem}{self.paths}"

    def environment(self, faults=(), device=None, env=None):
        variables = {**SANITIZERS, **os.environ, "TMPDIR": str(self.folder), "NO_COLOR": None, **self.driver}
        if faults or device:
            self.fault_file = self.new_path("faults")
            self.fault_file.write_text(json.dumps({"faults": list(faults), "device": device or {}}))
            variables.update(OPENCL_LAYERS=str(LAYER), CLCHECK_FAULTS=str(self.fault_file))
        return {name: str(value) for name, value in {**variables, **(env or {})}.items() if value is not None}

    def occasions(self, index=0):
        """How often the last command has met that fault so far."""
        counter = Path(f"{self.fault_file}.{index}.count")
        return counter.stat().st_size if counter.exists() else 0

    def violations(self):
        """What the last command has asked of the presented device, beyond its claims."""
        path = Path(f"{self.fault_file}.violations")
        return sorted(set(path.read_text().splitlines())) if path.exists() else []

    def execute(self, command, out=None, **setting):
        process = subprocess.run([str(word) for word in command], env=self.environment(**setting), cwd=self.folder,
                                 capture_output=True, text=True, errors="replace", timeout=PATIENCE)
        return Run(process, out)

    def __call__(self, *arguments, **setting):
        """Exactly these arguments."""
        return self.execute([CLCHECK, *arguments], **setting)

    def run(self, *arguments, level="smoke", out=None, **setting):
        """Runs cases, into a new results folder unless one is given."""
        out = out or self.new_path("out")
        return self.execute([CLCHECK, *arguments, "--level", level, "--out", out], out, **setting)

    def report(self, *arguments, **setting):
        out = self.new_path("report")
        return self.execute([CLCHECK, "report", *arguments, "--out", out], out, **setting)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode())
        return self.folder / name

    def known(self, *bugs):
        """A file with these known bugs, for any driver."""
        return self.write("known.json", json.dumps({"platform": ".", "version": ".", "bugs": bugs}))

    def compiled(self, source):
        program = self.new_path("program")
        build = self.execute(["cc", "-Wall", "-Werror", source, "-lOpenCL", "-pthread", "-o", program])
        assert build.code == 0, build
        return program

    def reproduce(self, run, case, *faults, **setting):
        """The exit codes of the case's reproducer, with the faults and without them."""
        program = self.compiled(run.out / run.results[case]["reproducer"])
        return self.execute([program], faults=faults, **setting).code, self.execute([program], **setting).code

    def stored(self, results, **changes):
        """A results folder as a run would leave it, from `results` that are statuses or dicts, by their ids."""
        out = self.new_path("stored")
        out.mkdir()
        record = {"format_version": 1, "clcheck_version": "0.1.0", "environment": {}, "seed": changes.get("seed", 1),
                  "device": {"name": changes.get("name", "Chip"), "platform": "Platform", "driver_version": "1.0"},
                  "driver": {"library": "libchip.so", "build_id": changes.get("build", "abc")},
                  "options": {"level": changes.get("level", "quick"), **changes.get("options", {})}}
        (out / "run.json").write_text(json.dumps(record))
        (out / "results.jsonl").write_text("".join(
            json.dumps({"id": case, **({"status": result} if isinstance(result, str) else result)}) + "\n"
            for case, result in results.items()))
        return out

    def list(self, *arguments):
        run = self("list", *arguments)
        assert run.code == 0, run
        return run.stdout.splitlines()

    def start(self, *arguments, stdout=subprocess.DEVNULL, **setting):
        """In the background. It is killed when the test ends."""
        self.started.append(subprocess.Popen([CLCHECK, *map(str, arguments)], env=self.environment(**setting),
                                             cwd=self.folder, stdout=stdout, start_new_session=True))
        return self.started[-1]
