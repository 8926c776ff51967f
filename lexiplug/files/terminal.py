"""Keeps users' text from acting on the terminal."""

# Control characters become their visible pictures, and direction overrides a replacement mark.
_HARMLESS = (
    {code: 0x2400 + code for code in range(0x20)}
    | dict.fromkeys([*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD)
    | dict.fromkeys(map(ord, "\t\n\r\u2028\u2029"), 0x20)
)


def printable(text: str) -> str:
    """`text` as one inert line of the same length, so that spans still hold."""
    return text.translate(_HARMLESS)
