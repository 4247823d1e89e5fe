"""The listening socket."""

import ipaddress
import socket

from puzzlemill.errors import PuzzlemillError

BACKLOG = 1024


def listen(host: str, port: int, *, beyond_loopback: bool) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise PuzzlemillError(f"--host {host!r} is neither an address nor a known name") from None
    family, kind, protocol, _, address = min(found)  # IPv4, where a name has both
    if not (beyond_loopback or ipaddress.ip_address(address[0]).is_loopback):
        raise PuzzlemillError(
            f"other machines could reach {host}: set PUZZLEMILL_TOKEN to a secret, or give"
            " --no-token to let in anyone who can connect"
        )
    # The protocol is given because asyncio turns off Nagle's delay only if it is stated.
    listener = socket.socket(family, kind, protocol)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen(BACKLOG)
    except OSError as error:
        listener.close()
        raise PuzzlemillError(
            f"cannot listen on {host}, port {port}: {error.strerror}; see --host and --port"
        ) from None
    return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
