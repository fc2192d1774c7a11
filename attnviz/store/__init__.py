"""What attnviz keeps on the disk: the cache, and the output folder."""
