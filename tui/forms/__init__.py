"""Forms, and the other dialogs in which an editor works."""
