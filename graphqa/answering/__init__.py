"""From ranked readings to results: the engine, explanations and conversations."""
