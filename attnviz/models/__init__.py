"""Captures of trained heads. Only `huggingface` needs the optional extra `models`."""
