"""A small reverse proxy on loopback, which adds TLS and serves under /mill."""

import http.client
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "/mill"
ADDRESS = "127.0.0.2"  # which it calls from. Like Docker's gateway, it is not trusted by default.


@contextmanager
def tls_proxy(folder, port, strips):
    """Its URL. One that strips the prefix names it in a header. The other says nothing of it."""

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            if not self.path.startswith(PREFIX):
                self.send_error(404)
                return
            headers = {**self.headers, "X-Forwarded-Proto": "https"}
            headers |= {"X-Forwarded-Prefix": PREFIX} if strips else {}
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            path = self.path.removeprefix(PREFIX) if strips else self.path
            upstream = http.client.HTTPConnection("127.0.0.1", port, source_address=(ADDRESS, 0))
            with closing(upstream):
                upstream.request(self.command, path, body, headers)
                reply = upstream.getresponse()
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    if name != "transfer-encoding":
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.read())

        do_GET = do_POST = relay

    pem = folder / "proxy.pem"
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", pem]
    command = ["openssl", "req", "-x509", "-subj", "/CN=proxy", *key, "-out", pem]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, True, do_handshake_on_connect=False)
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        try:
            yield f"https://127.0.0.1:{proxy.server_port}{PREFIX}"
        finally:
            proxy.shutdown()
