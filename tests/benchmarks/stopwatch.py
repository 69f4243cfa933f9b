"""Runs the command in its arguments, then prints its exit code and costs as the last line.

This is a process of its own because a child's peak memory starts from its parent's. Keep it small.
"""

import os
import sys
import time

started = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
wall = time.perf_counter() - started
cpu = usage.ru_utime + usage.ru_stime
peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"\n{os.waitstatus_to_exitcode(status)} {wall} {cpu} {peak_bytes}")
