"""Starts, passes and convergence, for any rule from counts to costs."""
