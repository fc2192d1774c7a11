"""What `attnviz plan` and `attnviz trace` print."""
