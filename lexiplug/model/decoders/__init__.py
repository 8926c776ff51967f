"""The pretrained language models that write drafts, one folder an engine."""
