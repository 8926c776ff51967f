"""The longer flows, which the panes' and screens' `action_` methods await."""
