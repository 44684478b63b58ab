"""Just enough HTTP/1.1 to stream, and to break a stream off as no framework would."""

import json
from urllib.parse import urlsplit


class Exchange:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def read(self):
        first, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        self.path = urlsplit(first.split()[1]).path  # A proxy is sent the whole address.
        self.headers = {k.lower(): v.strip() for k, _, v in (x.partition(":") for x in lines)}
        data = await self.reader.readexactly(int(self.headers.get("content-length", 0)))
        self.body = json.loads(data) if data else {}

    def answer(self, status, body, retry_after=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        headers = f"content-type: application/json\r\ncontent-length: {len(data)}\r\n"
        if retry_after is not None:
            headers += f"retry-after: {retry_after}\r\n"
        self.writer.write(f"HTTP/1.1 {status} Scripted\r\n{headers}\r\n".encode() + data)

    def begin(self, content_type):
        headers = f"content-type: {content_type}\r\ntransfer-encoding: chunked\r\n"
        self.writer.write(f"HTTP/1.1 200 OK\r\n{headers}\r\n".encode())

    def send(self, text):
        self.check()
        if data := text.encode():
            self.writer.write(b"%x\r\n%b\r\n" % (len(data), data))

    def end(self):
        self.writer.write(b"0\r\n\r\n")

    def check(self):
        if self.reader.at_eof() or self.writer.is_closing():
            raise ConnectionResetError
