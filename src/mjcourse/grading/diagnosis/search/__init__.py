"""Find the line of a mistake, by trying small edits of the student's own code against the tests."""
