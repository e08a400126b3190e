"""The fault layer bends API functions as its README says. A fault that did nothing would pass for an oddity."""

import json
import re
import signal
import sys
from pathlib import Path

import pytest
from driving import ROOT

PROBE = [sys.executable, Path(__file__).with_name("api_probe.py")]
COPY, FIRST_CALLBACK = {"call": "clEnqueueCopyBuffer"}, {"call": "clSetEventCallback", "when": {"user_data": 0}}


@pytest.mark.parametrize("faults, expected", [
    ([{"call": "clEnqueue.*", "action": "hold"}, {"call": "clEnqueue.*", "action": "in-order"},
      {"call": "clSetEventCallback", "action": "delay-callback", "delay_ms": 5}],
     {"bytes": "bcgh..xx", "overlap": -8, "null event": -57, "callbacks": [0], "releases": [0, 0], "name's size": 1}),
    ([{**COPY, "when": {"src_buffer": "sub-buffer"}, "action": "change", "subtract": {"size": 1}},
      {**COPY, "when": {"code": "CL_MEM_COPY_OVERLAP"}, "action": "error", "code": "CL_INVALID_VALUE"},
      {"call": "clEnqueueFillBuffer", "action": "read-late", "argument": "pattern"},
      {**FIRST_CALLBACK, "action": "repeat-callback"},
      {"call": "clReleaseMemObject", "when": {"0": "last-release"}, "action": "error", "code": -5}],
     {"bytes": "bcg...yy", "overlap": -30, "callbacks": [0, 0], "releases": [0, -5]}),
    ([{**COPY, "action": "change", "swap": ["src_offset", "dst_offset"], "nth": 1, "per_process": True},
      {**COPY, "action": "nothing", "when": {"src_offset": {"above": "dst_offset"}}},
      {"call": "clEnqueueFillBuffer", "action": "change", "add": {"pattern[0]": 2}},
      {"call": "clEnqueueMarkerWithWaitList", "action": "drop-last-wait"},
      {**FIRST_CALLBACK, "action": "callback-status", "code": "CL_RUNNING"}],
     {"bytes": ".ab...zz", "null event": 0, "callbacks": [1]}),
    ([{"call": "clGetDeviceInfo", "action": "rewrite", "argument": "answer", "find": ".+", "replace": "Chip"},
      {"call": "clGetDeviceInfo", "action": "change", "add": {"param_value_size_ret[0]": 3}},
      {"call": "clGetMemObjectInfo", "when": {"param_name": "CL_MEM_REFERENCE_COUNT"}, "action": "change",
       "set": {"answer": "memobj.CL_MEM_SIZE"}},
      {**FIRST_CALLBACK, "action": "drop-callback"}],
     {"name": "Chip", "name's size": 4, "references": 8, "callbacks": []}),
    ([{**COPY, "action": "change", "add": {"dst_buffer:copied": "size"}},
      {"call": "clEnqueueFillBuffer", "action": "nothing",
       "when": {"buffer:copied": 4, "command_queue:unflushed": 2, "thread": 0}},
      {"call": "clEnqueueMarkerWithWaitList", "action": "drop-last-wait", "when": {"command_queue:unflushed": 0}}],
     {"bytes": "bcgh....", "null event": 0}),
], ids=["oddities", "conditions", "changes", "answers", "notes"])
def test_a_program_sees_the_faults(clcheck, faults, expected):
    run = clcheck.execute(PROBE, faults=faults)
    assert run.code == 0, run
    seen = json.loads(run.stdout)
    assert {key: seen[key] for key in expected} == expected
    assert all(clcheck.occasions(index) > 0 for index in range(len(faults)))


def test_a_thread_of_the_driver_dies_later(clcheck):
    faults = [{"call": "clCreateContext", "action": "abort", "delay_ms": 20}, {"call": "clFinish", "action": "hang"}]
    assert clcheck.execute(PROBE, faults=faults).code == -signal.SIGABRT


@pytest.mark.parametrize("mistake", [{"call": "clFinnish"}, {"when": {"sise": 1}}, {"when": {"size": "CL_TYPO"}},
                                     {"when": {"size": {"over": 1}}}, {"action": "drop-callback"}, {"phase": "build"}])
def test_a_mistake_in_a_fault_ends_the_process(clcheck, mistake):
    assert clcheck.execute(PROBE, faults=[{**COPY, "action": "nothing", **mistake}]).code == 97


def test_the_examples_of_the_readme_are_valid(clcheck):
    examples = re.findall(r'`({"call".*})`', (ROOT / "tests/fault_layer/README.md").read_text())
    assert examples
    run = clcheck.execute(PROBE, faults=[json.loads(example) for example in examples])
    assert run.code == 0, run
