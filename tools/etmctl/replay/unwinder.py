# SPDX-License-Identifier: GPL-2.0
"""Gives gdb the call stacks of `etmctl replay`, by the addresses in server.c."""
from types import SimpleNamespace
from typing import Optional

import gdb
import gdb.unwinder

STACK_TOP = 0x0067000000000000
FRAME_SPACING = 16
RETURNS_AWAY = 1 << 40


class TraceUnwinder(gdb.unwinder.Unwinder):
    """Takes each frame's return address from etmctl."""

    def __call__(self, frame: "gdb.PendingFrame") -> Optional["gdb.UnwindInfo"]:
        pointer = frame.read_register("sp")
        if not -FRAME_SPACING <= STACK_TOP - int(pointer) < 1 << 32:
            return None

        at = min(int(pointer), STACK_TOP) + RETURNS_AWAY
        word = gdb.selected_inferior().read_memory(at, 8)
        return_address = int.from_bytes(word, "little")
        info = frame.create_unwind_info(SimpleNamespace(sp=pointer))
        # Where the trace knows no caller it is 0, at which gdb stops.
        info.add_saved_register("pc", gdb.Value(return_address).cast(pointer.type))
        info.add_saved_register("sp", pointer + FRAME_SPACING)
        return info


def forget_other_threads(_event: "gdb.StopEvent") -> None:
    """A step of one thread moves the time for all, which gdb does not expect."""
    gdb.execute("maintenance flush register-cache", to_string=True)


gdb.events.stop.connect(forget_other_threads)
gdb.unwinder.register_unwinder(None, TraceUnwinder("etmctl"), replace=True)
