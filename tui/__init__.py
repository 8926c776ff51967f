"""The terminal app, built with Textual.

To add a key, add a line to `keymap.py` and an `action_` method to the widget that it names.
An action that asks, waits or can fail is a `flow` (`flows.py`), and says what it has done with
one of the `messages`. The main screen hears those, and keeps the panes in step.
"""
