"""What is kept on the disk: the cache, and the output folder."""
