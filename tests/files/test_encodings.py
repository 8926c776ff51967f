import pytest

from lexiplug.errors import InputError, LexiplugError
from lexiplug.files.text import encoding_of, legacy_name, read_text

FRENCH = "Où est la forêt ? L'élève a répondu : à côté du château, très près de la rivière.\n"


def saved(tmp_path, content):
    path = tmp_path / "words.txt"
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("text", "codec", "name"),
    [
        (FRENCH, "utf-8", None),
        (FRENCH, "utf-8-sig", None),
        (FRENCH, "utf-16", None),
        (FRENCH, "utf-16-le", None),
        (FRENCH.replace("'", "’"), "cp1252", "Windows-1252 (cp1252)"),
        (FRENCH, "cp437", "cp437"),
        (FRENCH, "mac-roman", "mac-roman"),
        ("heslo;význam\nměsto;větší obec s úřadem\n", "cp1250", "Windows-1250 (cp1250)"),
        ("term;definition\nокно;проём в стене для света\n", "cp1251", "Windows-1251 (cp1251)"),
    ],
)
def test_text_is_read_in_its_own_encoding_and_an_old_one_is_named(tmp_path, text, codec, name):
    path = saved(tmp_path, text.encode(codec))
    assert read_text(path) == text
    assert legacy_name(encoding_of(path)) == name


@pytest.mark.parametrize("codec", ["cp1252", "utf-8"])
def test_accents_are_read_however_late_they_come(tmp_path, codec):
    text = "plain words\n" * 100_000 + FRENCH
    assert read_text(saved(tmp_path, text.encode(codec))) == text


@pytest.mark.parametrize("lines", [1, 5_000])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(tmp_path, lines, codec):
    path = saved(tmp_path, (FRENCH * lines).encode(codec) + b"un th\xe9 vert\n")
    with pytest.raises(InputError, match=r"“un th\ufffd vert” is in another encoding") as raised:
        read_text(path)
    assert raised.value.line == lines + 1


def test_a_named_encoding_overrides(tmp_path):
    path = saved(tmp_path, b"caf\xe9 au lait")
    assert read_text(path, encoding="Windows-1251") == "cafй au lait"
    with pytest.raises(InputError, match="line 1"):
        read_text(path, encoding="utf8")
    for wrong in ("latin-99", "base64"):
        with pytest.raises(LexiplugError, match="no encoding"):
            read_text(path, encoding=wrong)


@pytest.mark.parametrize(("codec", "named"), [("utf-8-sig", "utf-8"), ("utf-16-le", "utf-16")])
def test_naming_an_encoding_needs_no_knowledge_of_byte_order_marks(tmp_path, codec, named):
    assert read_text(saved(tmp_path, FRENCH.encode(codec)), encoding=named) == FRENCH


def test_a_picture_is_not_text(tmp_path):
    with pytest.raises(InputError, match="not a text file"):
        read_text(saved(tmp_path, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))))
