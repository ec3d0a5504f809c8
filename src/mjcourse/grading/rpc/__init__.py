"""Call the code under test, in a child process or in this one."""
