"""Ink and paper. Panes use only these named colours, so both themes suit them."""

from textual.theme import Theme

DARK = Theme(
    name="lexiplug-dark",
    primary="#82b1e8",
    secondary="#b7a3e3",
    accent="#e9b872",
    success="#93c99a",
    warning="#e9b872",
    error="#f08c8c",
    foreground="#dde1e8",
    background="#161a21",
    surface="#1e242e",
    panel="#2c3544",
    variables={"text-muted": "#9da7b7", "rule": "#364051", "cursor-row": "#26364e"},
)
LIGHT = Theme(
    name="lexiplug-light",
    primary="#1f5a9e",
    secondary="#6b46a8",
    accent="#9a4d00",
    success="#24703a",
    warning="#9a4d00",
    error="#b3261e",
    foreground="#23262b",
    background="#fbf8f1",
    surface="#f1ece0",
    panel="#e2dbca",
    dark=False,
    variables={"text-muted": "#66645d", "rule": "#cfc7b4", "cursor-row": "#d9e5f4"},
)
