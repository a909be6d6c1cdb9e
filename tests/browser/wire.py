"""A relay on loopback that counts every byte between a browser and a server, in both directions."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Wire(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        address = urlsplit(url)
        self.port, self.sizes = address.port, []
        self.url = address._replace(netloc=f"127.0.0.1:{self.server_address[1]}").geturl()

    def finish_request(self, browser, _address):
        with socket.create_connection(("127.0.0.1", self.port)) as server:
            threading.Thread(target=self._copy, args=(browser, server), daemon=True).start()
            self._copy(server, browser)

    def _copy(self, source, target):
        with suppress(OSError):
            while data := source.recv(2**16):
                self.sizes.append(len(data))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    def take(self):
        """The bytes since the last call."""
        sizes, self.sizes = self.sizes, []
        return sum(sizes)


@contextmanager
def counted(url):
    with Wire(url) as wire:
        threading.Thread(target=wire.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield wire
        finally:
            wire.shutdown()
