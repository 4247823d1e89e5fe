"""A slow network link, on loopback."""

import socket
import threading
import time
from contextlib import suppress

BLOCK = 16 << 10


class SlowLink:
    """A TCP proxy to a local port. Each connection carries so many bytes a second, each way."""

    def __init__(self, target, bytes_a_second):
        self._target, self._rate = target, bytes_a_second
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(
                    target=self._join, args=self._listener.accept(), daemon=True
                ).start()

    def _join(self, near, _):
        with near, socket.create_connection(("127.0.0.1", self._target)) as far:
            for end in (near, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            back = threading.Thread(target=self._carry, args=[far, near], daemon=True)
            back.start()
            self._carry(near, far)
            back.join()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(BLOCK):
                time.sleep(len(data) / self._rate)
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
