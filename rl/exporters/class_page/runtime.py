"""Pyodide, the Python that a page runs: one version, whose files are known by their hashes."""

import base64
import gzip
import hashlib
from pathlib import Path
from typing import Any

from envs.errors import UserError

VERSION = "314.0.8"
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
"""Where Pyodide's manual says to load it from."""

SHA256 = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}

PACKAGE_LIST = {"info": {"abi_version": "2026_0", "python": "3.14.2"}, "packages": {}}
"""In place of Pyodide's own list of the packages that it could fetch."""

NOT_IN_A_BROWSER = (
    "curses dbm ensurepip grp idlelib msvcrt nt pwd pydoc_data readline resource syslog tkinter turtle turtledemo "
    "venv winreg winsound"
)
NOT_IN_ITS_PYTHON = (
    "aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap msilib nis nntplib "
    "ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"
)
MISSING_MODULES = frozenset(f"{NOT_IN_A_BROWSER} {NOT_IN_ITS_PYTHON}".split())
"""Of the standard library."""

_HOW_TO_GET = f"Run `npm install pyodide@{VERSION}`, and give --runtime node_modules/pyodide"


def runtime_json(folder: str | Path | None) -> dict[str, Any]:
    """The `PYODIDE` of page/runtime.js. With npm's `folder` it holds the files, and otherwise says where they are."""
    if folder is None:
        files = {name: {"address": ADDRESS + name, "integrity": _integrity(name)} for name in SHA256}
    else:
        files = {name: {"gzipped": _gzipped(_checked_bytes(Path(folder).expanduser(), name))} for name in SHA256}
    return {"files": files, "package_list": PACKAGE_LIST}


def _integrity(name: str) -> str:
    """As a browser's `fetch` takes a hash."""
    return "sha256-" + base64.b64encode(bytes.fromhex(SHA256[name])).decode()


def _checked_bytes(folder: Path, name: str) -> bytes:
    path = folder / name
    if not path.is_file():
        raise UserError(f"{folder} is not the folder of Pyodide: it has no {name}. {_HOW_TO_GET}")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != SHA256[name]:
        raise UserError(f"{path} is not that file of Pyodide {VERSION}: its hash differs. {_HOW_TO_GET}")
    return data


def _gzipped(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
