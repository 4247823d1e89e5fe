"""Everything that puzzlemill can do. The command line and the web server are thin layers on it.

Only what `puzzlemill/__init__.py` exports, and the manual describes, is public.
"""
