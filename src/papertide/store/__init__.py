"""Everything that is kept, and the only SQL in the product."""
