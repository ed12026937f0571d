"""Whole messages over a socket. Scripts own descriptors 0 to 2, so the protocol keeps off them."""

import signal
import socket

CHILD_OUTPUT = "child output"  # The file in the worker's folder to which R's children print.
_FIRST_WRITE = 2**16


def send(channel: socket.socket, message: bytes | memoryview) -> None:
    # One write wakes the reader once, and no write needs a copy of the whole message.
    channel.sendall(len(message).to_bytes(8) + message[:_FIRST_WRITE])
    if len(message) > _FIRST_WRITE:
        channel.sendall(memoryview(message)[_FIRST_WRITE:])


def receive(channel: socket.socket) -> bytearray:
    return _exactly(channel, int.from_bytes(_exactly(channel, 8)))


def _exactly(channel: socket.socket, size: int) -> bytearray:
    buffer = bytearray(size)
    rest = memoryview(buffer)
    while rest:
        received = channel.recv_into(rest)
        if not received:
            raise EOFError
        rest = rest[received:]
    return buffer


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    cause = ", as happens when memory runs out" if status == -signal.SIGKILL else ""
    return f"crashed or was killed ({signal.strsignal(-status)}{cause})"
