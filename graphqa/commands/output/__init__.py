"""Results and reports, written for people and for programs."""
