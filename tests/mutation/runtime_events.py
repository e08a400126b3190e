"""Runtimes that get queues, events, callbacks, markers or barriers wrong."""

from mutation import Runtime, bend

FENCES = ["events.clEnqueueMarkerWithWaitList.*_queue.*waits_for_*",
          "events.clEnqueueBarrierWithWaitList.*_queue.*waits_for_*"]
CALLBACKS = "events.clSetEventCallback.*_status"
WAITS = ["events.clFinish.*order_queue", "events.clWaitForEvents.*_queue", "events.clFlush.*order_queue"]
TIMES = "events.clGetEventProfilingInfo.*.times_follow_*"

FAULTS = [
    Runtime(FENCES, "a marker forgets the last event of a long list",
            bend("clEnqueueMarkerWithWaitList", "drop-last-wait", when={"num_events_in_wait_list": {"above": 2}})),
    Runtime(FENCES, "a barrier is only a marker", bend("clEnqueueBarrierWithWaitList", "nothing")),
    Runtime("events.clEnqueueBarrierWithWaitList.*.random_graphs", "a copy forgets the first of several events",
            bend("clEnqueueCopyBuffer", "drop-first-wait", when={"num_events_in_wait_list": {"above": 1}})),
    Runtime(CALLBACKS, "a callback always gets CL_COMPLETE",
            bend("clSetEventCallback", "callback-status", code="CL_COMPLETE")),
    Runtime(CALLBACKS, "a callback for CL_RUNNING comes at the submission",
            bend("clSetEventCallback", when={"command_exec_callback_type": "CL_RUNNING"},
                 set={"command_exec_callback_type": "CL_SUBMITTED"})),
    Runtime(CALLBACKS, "a callback on a user event is called twice",
            bend("clSetEventCallback", "repeat-callback", when={"event.CL_EVENT_COMMAND_TYPE": "CL_COMMAND_USER"})),
    Runtime(WAITS, "clFinish does not wait", bend("clFinish", "nothing"), bend("clEnqueue.*", "hold")),
    Runtime(WAITS, "clWaitForEvents waits for its first event only",
            bend("clWaitForEvents", set={"num_events": 1}), bend("clEnqueue.*", "hold")),
    Runtime(TIMES, "a command's start is the time when it was queued",
            bend("clGetEventProfilingInfo", when={"param_name": "CL_PROFILING_COMMAND_START"},
                 set={"param_name": "CL_PROFILING_COMMAND_QUEUED"})),
    Runtime("events.clSetUserEventStatus.CL_INVALID_OPERATION", "a user event can be set twice",
            bend("clSetUserEventStatus", "error", when={"code": "CL_INVALID_OPERATION"}, code="CL_SUCCESS")),
    Runtime("events.clReleaseEvent.markers.no_leak", "the events of markers are never freed",
            bend("clReleaseEvent", "nothing", when={"event.CL_EVENT_COMMAND_TYPE": "CL_COMMAND_MARKER"})),
]

ODDITIES = [
    Runtime(WAITS, "nothing starts before a flush", bend("clEnqueue.*", "hold")),
    Runtime(FENCES, "an out-of-order queue runs in order", bend("clEnqueue.*", "in-order")),
    Runtime(CALLBACKS, "callbacks come late, on another thread",
            bend("clSetEventCallback", "delay-callback", delay_ms=5)),
    Runtime(TIMES, "the clock is too coarse to tell commands apart",
            bend("clGetEventProfilingInfo", set={"answer": 1000})),
]
