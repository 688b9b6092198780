"""Holds our checks of objects to real API servers, on valid objects broken one field at a time."""
