#!/usr/bin/env python3
"""The API under 16 clients on loopback, against `judou tag` on the same texts and cores.

Every answer is compared with the command line's. The clients share the server's cores, so they
speak just enough HTTP, on one thread, to cost as little as they can.
"""

import itertools
import json
import re
import selectors
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import harness
from score import SAME_MARK

LENGTH = re.compile(rb"content-length: (\d+)\r\n", re.IGNORECASE)
LARGE = 1_000_000


@dataclass
class Client:
    """One connection, and the request that it waits for."""

    number: int = 0
    sent: float = 0.0
    received: bytearray = field(default_factory=bytearray)


@dataclass
class Load:
    seconds: float
    waits: list[float]
    texts: list[str | None]


@contextmanager
def server(judou: Path) -> Iterator[int]:
    """Starts `judou serve`, and gives its port."""
    with subprocess.Popen([judou, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
            yield int(address[1]) if address else sys.exit("judou serve did not start")
        finally:
            process.terminate()


def request(text: str) -> bytes:
    body = json.dumps({"text": text, "lines": "paragraph"}, ensure_ascii=False).encode()
    head = "POST /v1/tag HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def is_whole(response: bytearray) -> bool:
    end = response.find(b"\r\n\r\n")
    length = LENGTH.search(response, 0, end + 2) if end >= 0 else None
    return length is not None and len(response) >= end + 4 + int(length[1])


def text_of(response: bytearray) -> str | None:
    head, _, body = response.partition(b"\r\n\r\n")
    # In a file, a paragraph that could be in either script takes the quotation marks of the one before.
    return str(json.loads(body)["text"]).translate(SAME_MARK) if head.startswith(b"HTTP/1.1 200") else None


def load(port: int, texts: list[str], clients: int) -> Load:
    """Sends every text, each client its next as soon as it has its last answer."""
    requests = iter(list(enumerate(map(request, texts))))
    responses, waits = [bytearray()] * len(texts), []
    with selectors.DefaultSelector() as selector, ExitStack() as sockets:

        def send_next(connection: socket.socket, client: Client) -> None:
            if (following := next(requests, None)) is None:
                selector.unregister(connection)
                return
            client.number, client.sent, client.received = following[0], time.perf_counter(), bytearray()
            connection.sendall(following[1])

        began = time.perf_counter()
        for _ in range(clients):
            connection = sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
            send_next(connection, selector.register(connection, selectors.EVENT_READ, Client()).data)
        while selector.get_map():
            for key, _ in selector.select():
                assert isinstance(key.fileobj, socket.socket)
                key.data.received += key.fileobj.recv(1 << 18) or sys.exit("the server hung up")
                if is_whole(key.data.received):
                    responses[key.data.number] = key.data.received
                    waits.append(time.perf_counter() - key.data.sent)
                    send_next(key.fileobj, key.data)
        seconds = time.perf_counter() - began
    return Load(seconds, waits, [text_of(response) for response in responses])


def compare(judou: Path, port: int, name: str, texts: list[str], clients: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "texts.txt")
        file.write_text("\n".join(texts), "utf-8")
        cli = harness.run([judou, "tag", "--lines", "paragraph", file]).seconds
        expected = harness.output(judou, "tag", "--lines", "paragraph", file).translate(SAME_MARK).split("\n")
    api = load(port, texts, clients)
    characters = sum(map(len, texts))
    return [
        f"{len(texts):,} {name}",
        f"{characters / cli:,.0f}",
        f"{characters / api.seconds:,.0f}",
        f"{cli / api.seconds:.0%}",
        f"{1000 * statistics.median(api.waits):.1f}",
        str(api.texts.count(None)),
        str(sum(got not in (None, text) for got, text in zip(api.texts, expected, strict=True))),
    ]


def beside_a_large_request(port: int, large: str, poem: str) -> str:
    with ThreadPoolExecutor(1) as pool:
        running, waits = pool.submit(load, port, [large], 1), []
        while not running.done():
            waits += load(port, [poem], 1).waits
            time.sleep(0.02)
    return (
        f"While one request of {len(large):,} characters took {running.result().seconds:.1f} s, a poem took "
        f"{1000 * statistics.median(waits):.1f} ms (median) and {1000 * max(waits):.0f} ms at worst."
    )


def main() -> None:
    options = harness.parser(__doc__)
    options.add_argument("--requests", type=int, default=10_000, help="for each kind of text")
    options.add_argument("--clients", type=int, default=16, help="connections")
    args = harness.start(options)
    prose = [harness.bare(line) for line in harness.prose(args.raw, max(LARGE, 250 * args.requests))]
    poems = list(itertools.islice(harness.quatrains(args.raw), args.requests))
    loads = {"paragraphs": prose[: args.requests], "quatrains": poems}
    print(f"{harness.machine(args.cores)}; {args.clients} clients")
    with server(args.judou) as port:
        header = ["Requests", "CLI, chars/s", "API, chars/s", "Share", "Median wait, ms", "Failed", "Differ"]
        harness.print_table(
            header, (compare(args.judou, port, *each, args.clients) for each in loads.items())
        )
        print("\n" + beside_a_large_request(port, "\n".join(prose)[:LARGE], poems[0]))


if __name__ == "__main__":
    main()
