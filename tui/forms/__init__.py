"""Dialogs that edit something."""
