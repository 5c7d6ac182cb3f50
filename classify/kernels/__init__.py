"""Wiegand and Klakow, "Convolution Kernels for Subjectivity Detection" (2011)."""
