"""Run a command, and print its time, its output and the peak memory of its largest process.

A child's peak starts from its parent's, so the parent has to be as small as this one.
"""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
print(json.dumps([seconds, done.stdout, peak]))
sys.exit(done.returncode)
