"""The table without its server. This runs in Pyodide, in the worker of an exported page."""
