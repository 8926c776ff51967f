"""Parsers that can write a file back byte for byte: XML, JSON and line-based."""
