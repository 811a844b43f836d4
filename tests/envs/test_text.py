import gzip

import pytest

from envs.errors import UserError
from envs.text import read_text

SHORT = ["", "5", "-", "15", "é", "1 –1", "1 #é", "“1,5”", "XX./.O./…", "1 # déjà vu\n2\n", "+AGE-", "~{", "€1"]


@pytest.fixture
def read(tmp_path):
    def read(data, **limits):
        (tmp_path / "notes.txt").write_bytes(data)
        return read_text(tmp_path / "notes.txt", **limits)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_few_bytes_read_back_without_a_mark(read, encoding):
    assert [read(text.encode(encoding)) for text in SHORT] == SHORT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_few_bytes_read_back_after_a_byte_order_mark(read, encoding):
    texts = [*SHORT, "位置 😀"]
    assert [read(("\ufeff" + text).encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_line_of_wide_characters_needs_no_mark(read, encoding):
    assert read("152 0 # déjà\r\n".encode(encoding)) == "152 0 # déjà\n"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file_counts(read, encoding):
    assert read(("152 0\n" * 50_000 + "# café\n").encode(encoding)).endswith("café\n")


def test_every_line_end_becomes_a_newline_and_the_end_mark_of_dos_goes(read):
    assert read(b"\xe9\r2\r\n3\n\x1a") == "é\n2\n3\n"


def test_a_gzipped_file_is_unpacked_and_the_limit_is_on_its_text(read):
    packed = gzip.compress("é\r\n".encode("utf-16") + bytes([49, 0]) * 500)
    assert read(packed) == "é\n" + "1" * 500
    with pytest.raises(UserError, match="notes.txt is larger than the limit"):
        read(packed, max_bytes=500)


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\x14\0\0\0\x08\0", b"1 \x81\x8d", gzip.compress(b"152\n" * 9, mtime=0)[:-9]]
)
def test_what_is_not_text_is_refused_by_name(read, data):
    with pytest.raises(UserError, match="notes.txt is "):
        read(data)
