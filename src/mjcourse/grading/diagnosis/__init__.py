"""Explain an exception, and recognise a known mistake by its behaviour."""
