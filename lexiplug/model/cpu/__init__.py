"""Frozen networks on a CPU: 4- and 8-bit products, compiled by LLVM for the processor at hand."""
