"""What the core computes from each section's tables, step by step, for the scenes to show."""
