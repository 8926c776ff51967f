"""The variational contextual definition model (VCDM): encoders, latent, decoder and decoding."""
