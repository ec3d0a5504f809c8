"""Find the line of a slip, by trying small edits of the student's own code against the tests."""
