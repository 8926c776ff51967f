"""The parts of the drafting benchmark: one module for each engine, the trial and the report."""
