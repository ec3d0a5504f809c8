"""Run a student's code under limits, inside bubblewrap or Landlock."""
