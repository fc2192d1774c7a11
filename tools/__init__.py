"""For developers: the benchmark, the gallery, and setting a machine up."""
