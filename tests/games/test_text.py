import pytest

from games.errors import InputError
from games.text import decode_json, decode_text, read_file


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_reads_alike_however_it_was_saved(encoding):
    assert decode_text("a\nZoë\n".encode(encoding), "file") == "a\nZoë\n"
    assert decode_json('\r\n["Zoë"]\r\n'.encode(encoding), "file") == ["Zoë"]


def test_text_in_another_encoding_is_refused():
    with pytest.raises(InputError, match=r"the file is not UTF-8 .* \(at byte 2\)"):
        decode_text("Zoë!".encode("cp1252"), "the file")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"a":\n}', "line 2 column 1"),
        (b"[" * 100_000, "nested too deeply"),
        (b"1" * 5000, "5000 digits"),
        (b'"\xe9"', "byte 0xe9"),
        (b"", "not valid JSON"),
        (b'"a', "string starting at: line 1 column 1"),
        (b'"\t"', "control character at: line 1 column 2"),
    ],
    ids=["syntax", "nesting", "number", "encoding", "empty", "unterminated", "control"],
)
def test_bad_json_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        decode_json(data, "the file")


def test_a_file_is_read_up_to_its_limit_and_no_further(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"12345")
    assert read_file(path, 5) == b"12345"
    with pytest.raises(InputError, match="limit of 4 bytes"):
        read_file(path, 4)
    with pytest.raises(InputError, match="cannot read"):
        read_file(tmp_path / "missing", 4)
