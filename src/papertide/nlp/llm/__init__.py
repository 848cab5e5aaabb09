"""The language model, behind one narrow interface."""
