"""The arithmetic of small dense layers on the CPU, forwards and backwards."""
