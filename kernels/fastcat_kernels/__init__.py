"""Compiled kernels: arrays in, arrays out. They import NumPy, Numba and llvmlite only."""
