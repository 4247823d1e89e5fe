"""Hands a command to the server, and ends as that command did.

    python -I -S client.py ADDRESS ARGUMENT...

It imports only what is built into Python, so that it starts in milliseconds.
"""

import _signal
import _socket
import marshal
import os
import sys

_, address, *arguments = sys.argv
streams = b"".join(number.to_bytes(4, sys.byteorder) for number in (0, 1, 2))
server = _socket.socket(_socket.AF_UNIX)
server.connect(address)
server.sendmsg([b"\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
server.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))

reply = server.recv(16)
if not reply:
    raise ConnectionError("the server of forks gave no exit status")
if reply == b"start afresh":
    os.execv(sys.executable, [sys.executable, "-m", "puzzlemill", *arguments])
if (status := int(reply)) < 0:
    if -status != _signal.SIGKILL:
        _signal.signal(-status, _signal.SIG_DFL)
    os.kill(os.getpid(), -status)
os._exit(status)
