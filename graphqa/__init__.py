"""Ask any RDF graph a question in English."""
