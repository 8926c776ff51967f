"""The frame of a self-contained HTML page."""

from html import escape

_HEAD = """<!DOCTYPE html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark }}
{style}</style>
</head>
<body>
<h1>{title}</h1>
"""


def page_head(title: str, lang: str, style: str) -> str:
    """Up to the heading. The page may load nothing and run nothing."""
    return _HEAD.format(title=escape(title), lang=escape(lang), style=style)
