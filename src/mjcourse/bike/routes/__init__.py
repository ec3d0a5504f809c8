"""Ride the leaning bike along a route: the route, the rider, the kernel and its trace."""
