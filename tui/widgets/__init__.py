"""Small widgets that screens, panes and forms share."""
