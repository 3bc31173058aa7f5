"""seeds.py PARSER FOLDER: cuts the repository's own files into small inputs to start from."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

MESSAGES = [
    b'0{"sid":"a","pingInterval":25000}\n40{"sid":"b"}\n2\n42["deal",{"hand":[1,2.5,null]}]\n41',
    b'40{"sid":"b"}\n430[{"seat":0}]\n42/room,7["ask"]\n44{"message":"full"}\n1',
    b'452-["deal",{"_placeholder":true,"num":1},{"_placeholder":true,"num":0}]\n\x01\x02\n\xa1x',
    b"\x84\xa4type\x02\xa3nsp\xa1/\xa2id\x01\xa4data\x93\xa4deal\xc4\x01\x07\xd4\x00\x00",
    b'30:0{"sid":"a","pingInterval":20}2:40\n12:42["\\ud83c"]6:b4AQI=\n42["a"]\x1ebAQI=\x1e2',
    b"\x04\x83\xa4type\x05\xa3nsp\xa1/\xa4data\x92\xa3\xed\xa0\xbc\xd6\xff\x3b\x9a\xca\x00",
    b"set-cookie: a=1; Max-Age=9; Domain=localhost; Path=/a; Expires=Sun, 09 Sep 2001 01:48:40 GMT"
    b"\ncookie: a=2; b\nlocation: //localhost/x\ncontent-type: text/html; charset=latin1\n\n\xf1",
    b"content-encoding: gzip\n\n" + gzip.compress(b'{"a": 1, "a": [2]}', mtime=0),
    b"content-encoding: deflate\n\n" + zlib.compress(b"[7]"),
    b"content-encoding: br\n\n\x0b\x01\x80[7]\x03",
    b"content-encoding: zstd\n\n\x28\xb5\x2f\xfd\x04\x58\x19\x00\x00[7]\x46\x2d\xab\xff",
]


def texts(*patterns: str) -> list[str]:
    return [file.read_text() for pattern in patterns for file in sorted(Path().glob(pattern))]


def sections(document: str) -> list[str]:
    return re.split(r"^(?=#+ )", document, flags=re.MULTILINE)


def seeds(parser: str) -> Iterator[str]:
    documents = texts("spec/*.md", "examples/**/*.md", "src/commands/init/**/*.md", "ci/**/*.md")
    if parser == "documents":
        yield from (section for document in documents for section in sections(document))
    elif parser == "scenarios":
        for document in documents:
            if server := re.search(r"^```yaml\nserver:.*?^```\n", document, re.M | re.S):
                tested = [part for part in sections(document) if "scenarios:" in part]
                yield from (f"{server[0]}\n{part}" for part in ["", *tested[:12]])
    elif parser == "records":
        for record in texts("fixtures/pinned/*/*.json", "fixtures/released/records/*.json.v1"):
            yield re.sub(r"\n\s+", "", record)
    elif parser == "pdn":
        for games in texts("examples/pdn/*.pdn", "fixtures/released/records/*.pdn.v1"):
            yield from (games[:1500], games[-500:])


def main(parser: str, folder: str) -> None:
    inputs = MESSAGES if parser == "packets" else [seed.encode() for seed in seeds(parser)]
    for number, seed in enumerate(inputs):
        Path(folder, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
