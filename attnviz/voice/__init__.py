"""Speaking the narration. Only `speaker` needs the optional extra `voice`."""
