"""Other people's text: reading files as they are really saved, and showing it safely."""

import codecs
from pathlib import Path

from envs.errors import UserError

MAX_TEXT_BYTES = 64 * 2**20

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's text with `\\n` line ends, whatever its encoding and byte-order mark."""
    try:
        with open(path, "rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror or error}") from None
    if len(data) > max_bytes:
        raise UserError(f"{path} is larger than the limit of {max_bytes / 2**20:g} MiB")
    try:
        text = _decode(data)
    except UnicodeDecodeError:
        raise UserError(f"{path} is not readable text; save it as UTF-8") from None
    if "\0" in text:
        raise UserError(f"{path} is not a text file")
    text = text.replace("\ufeff", "").replace("\u00a0", " ").rstrip("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding)
    head = data[:200]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if head[offset::2].count(0) > len(head) / 3:
            return data.decode(encoding)
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def printable(text: str, keep: str = "\n\t") -> str:
    """`text` with its control characters spelled out, so that they cannot drive a terminal. Those in `keep` stay."""
    return "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """`printable`, with line ends and tabs spelled out too."""
    return printable(text, keep="")
