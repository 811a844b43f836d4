"""The Python that runs inside an exported page, in Pyodide. There it has only the standard library.

`start` loads the user's class. `rules` asks it, `answers` serves the page and its search, and `check` holds it to
games that were recorded at export. Whatever these import is put in the page too, and must work without NumPy.
"""
