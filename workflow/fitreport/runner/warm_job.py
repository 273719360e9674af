"""A rule's command beside a warm process: python -I -S warm_job.py NAME [WILDCARD=PART].

It hands over the stage's name and its own log, and exits with the stage's status. It imports nothing of fitreport's.
"""

import os
import socket
import sys

if __name__ == "__main__":
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["FITREPORT_WARM"])
        socket.send_fds(connection, [" ".join(sys.argv[1:]).encode()], [sys.stdout.fileno()])
        status = connection.recv(1)
    sys.exit(status[0] if status else "The stage was stopped before it ended. It may have run out of memory.")
