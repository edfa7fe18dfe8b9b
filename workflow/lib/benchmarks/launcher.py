"""Run a command and print what it cost: `python launcher.py CAP_BYTES COMMAND ...`.

A child's peak memory starts from its parent's, so the parent has to be as small as this one.
"""

import json
import subprocess
import sys
import time


def main(cap: int, command: list[str]) -> None:
    # Windows lacks this module, and must still be able to import the benchmarks.
    import resource

    if cap:
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = {
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "wall_seconds": time.perf_counter() - start,
        # The unit is bytes on macOS and kibibytes elsewhere.
        "peak_mb": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }
    json.dump([done.returncode, done.stdout, done.stderr, cost], sys.stdout)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
