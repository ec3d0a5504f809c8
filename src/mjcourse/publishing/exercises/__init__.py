"""In-browser exercises: a code editor, and a unit's tests run under Pyodide.

`browser_runner` and what it imports run in the browser, so this file imports nothing.
"""
