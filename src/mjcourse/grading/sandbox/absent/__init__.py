"""In the sandbox, this folder stands in the place of each package that is off limits."""

raise ImportError(f"{__name__} is off limits in this unit.")
