"""Our engine for decoders of the Llama family, SmolLM among them."""
