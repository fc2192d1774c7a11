"""A lesson's colours and fonts."""
