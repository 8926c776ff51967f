"""How entries, senses and drafts read on screen, in panes and dialogs alike."""
