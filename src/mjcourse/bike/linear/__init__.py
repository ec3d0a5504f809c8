"""The linear bicycles: Whipple's, and its extension to tyres that slip."""
