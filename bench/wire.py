"""A proxy on loopback between a client and our PostgreSQL, which counts what passes and can delay it."""

import socket
import threading
import time

from data import postgres_port


class Wire:
    def __init__(self, delay: float = 0) -> None:
        self.delay = delay
        self.round_trips = self.bytes_sent = self.bytes_received = 0
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._server = ("127.0.0.1", postgres_port())
        self.port = int(self._listener.getsockname()[1])
        threading.Thread(target=self._accept, daemon=True).start()

    def reset(self) -> None:
        self.round_trips = self.bytes_sent = self.bytes_received = 0

    def _accept(self) -> None:
        while True:
            client, _ = self._listener.accept()
            server = socket.create_connection(self._server)
            is_answered = threading.Event()
            is_answered.set()
            for ends in ((client, server, True), (server, client, False)):
                ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._pump, args=(*ends, is_answered), daemon=True).start()

    def _pump(self, source: socket.socket, sink: socket.socket, is_request: bool, is_answered: threading.Event) -> None:
        """A round trip begins with the first bytes that the client sends after an answer."""
        try:
            while chunk := source.recv(1 << 20):
                if not is_request:
                    self.bytes_received += len(chunk)
                    is_answered.set()
                else:
                    self.bytes_sent += len(chunk)
                    if is_answered.is_set():
                        is_answered.clear()
                        self.round_trips += 1
                        time.sleep(self.delay)
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)
        except OSError:
            source.close()
