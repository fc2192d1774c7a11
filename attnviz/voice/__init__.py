"""Speaking the narration. Only `synthesis` needs the optional extra `voice`."""
