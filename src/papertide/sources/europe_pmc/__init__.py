"""Europe PMC: PubMed, the preprints of the life sciences, and open-access full texts."""
