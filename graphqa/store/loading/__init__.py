"""From RDF files to a knowledge base on disk: reading, repair, generations and the manifest."""
