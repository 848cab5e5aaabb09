"""Models, each behind one narrow interface."""
