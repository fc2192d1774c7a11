"""Reading trained models. Only `huggingface` and `senses` need the optional extra `models`."""
