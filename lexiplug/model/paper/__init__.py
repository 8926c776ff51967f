"""The VCDM as published (Reid, Marrese-Taylor and Matsuo, 2020), with its baselines."""
