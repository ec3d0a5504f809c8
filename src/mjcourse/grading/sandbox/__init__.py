"""Run a stranger's code under limits, and inside bubblewrap where there is one."""
