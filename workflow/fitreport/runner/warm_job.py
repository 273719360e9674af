"""A rule's command beside a warm process: python -I -S warm_job.py NAME [WILDCARD=PART].

It hands over the stage's name and its own log, and exits with the stage's status. It imports nothing of fitreport's.
"""

import _socket
import posix
import sys

# Importing `socket` and `os` would take as long as all the rest, for every job.
if __name__ == "__main__":
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(posix.environ[b"FITREPORT_WARM"])
    log = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, sys.stdout.fileno().to_bytes(4, sys.byteorder))
    connection.sendmsg([" ".join(sys.argv[1:]).encode()], [log])
    status = connection.recv(1)
    sys.exit(status[0] if status else "The stage was stopped before it ended. It may have run out of memory.")
