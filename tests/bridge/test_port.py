import socket

from bridge.link import Port


def test_a_reset_on_receive_is_survived(monkeypatch):
    """Windows raises it after a datagram has gone to a closed port."""
    resets = iter([True, False] * 5)

    class WindowsSocket(socket.socket):
        def recvfrom(self, size):
            if next(resets, False):
                raise ConnectionResetError
            return super().recvfrom(size)

    monkeypatch.setattr(socket, "socket", WindowsSocket)
    server, caller = Port(("127.0.0.1", 0), "key", listening=True), Port(("127.0.0.1", 0), "key")
    message = bytes(range(256)) * 4000
    caller.call(server.address).send(message)
    received = []
    for _ in range(5000):
        caller.exchange()
        if received := server.exchange(0.005):
            break
    assert [data for _, data in received] == [message]
    assert next(resets, None) is None
    caller.close("Done")
    server.close("Done")
