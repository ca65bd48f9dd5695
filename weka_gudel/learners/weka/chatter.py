"""Whether what Weka prints is discarded. Apart from `jvm`, so that to say so loads no JPype."""

import threading

# For a process that is ours. It counts when Java starts.
MUTED = threading.Event()
