"""A graph small enough to answer by hand."""

EX = "http://example.org/"
DATASET = "http://example.org/library/"
PARTNER = "https://app.example.org"
MARKUP = "<img src=x onerror=alert(1)>"
LIBRARY = f"""
@prefix : <{EX}> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .

:emma a :Book ; rdfs:label "Emma" ; :author :austen ; :pages 474 .
:persuasion a :Book ; rdfs:label "Persuasion" ; :author :austen ; :pages 249 .
:ulysses a :Book ; rdfs:label "Ulysses" ; :author :joyce ; :pages 730 .
:mischief a :Book ; rdfs:label "Mischief" ; :author <javascript:alert(1)> ; :pages 12 .
:austen a :Person ; rdfs:label "Jane Austen" .
:joyce a :Person ; rdfs:label "James Joyce" .
<javascript:alert(1)> a :Person ; rdfs:label "{MARKUP}" .
"""
TRIPLES = 22
EMMA = "Who is the author of Emma?"
AUSTEN = {"iri": EX + "austen", "label": "Jane Austen"}
NONSENSE = "What is the melting point of tungsten?"
ENDLESS = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(9)) + " }"
"""22 to the ninth rows."""
