"""Runs the code of workflows in WebAssembly. Nothing here is loaded for a workflow without code."""
