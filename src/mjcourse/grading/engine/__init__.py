"""Run a unit's tests with pytest, and record the results."""
