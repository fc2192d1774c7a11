"""Speaking the narration. `finding` and what it imports need the optional extra `voice`."""
