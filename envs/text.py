"""Other people's text: reading files as they are really saved, and showing it safely."""

import gzip
import zlib
from pathlib import Path

from envs.errors import UserError

MAX_TEXT_BYTES = 64 * 2**20

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")
_GZIP_START = b"\x1f\x8b"


def read_text(path: str | Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's text with `\\n` line ends, whatever its encoding and byte-order mark. It may be gzipped."""
    import chardet  # every command imports this module, and `--help` reads no file

    data = _read_bytes(path, max_bytes)
    # The Ctrl-Z with which DOS ends a file would make a short one look binary.
    encoding = chardet.detect(data.rstrip(b"\x1a"), max_bytes=max_bytes, include_encodings=_ENCODINGS)["encoding"]
    try:
        text = data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not readable text; save it as UTF-8") from None
    if text is None or "\0" in text:
        raise UserError(f"{path} is not a text file; save it as UTF-8 text")
    text = text.replace("\ufeff", "").replace("\u00a0", " ").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: str | Path, max_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            source = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_START) else file
            data = source.read(max_bytes + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{path} is a damaged gzip file") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from None
    if len(data) > max_bytes:
        raise UserError(f"{path} is larger than the limit of {max_bytes / 2**20:g} MiB")
    return data


def printable(text: str, keep: str = "\n\t") -> str:
    """`text` with its control characters spelled out, so that they cannot drive a terminal. Those in `keep` stay."""
    return "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """`printable`, with line ends and tabs spelled out too."""
    return printable(text, keep="")
