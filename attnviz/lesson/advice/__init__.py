"""What a lecturer is told about a lesson that is valid, but may not do what they expect."""
