"""The implementation. The public `tensorflow` package is generated from it."""
