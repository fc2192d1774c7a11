"""What a scene leaves behind, as plain data: beats, pictures and the moves between them."""
