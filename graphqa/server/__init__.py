"""GraphQA for other programs: over HTTP, and as tools for agents.

One process takes the requests, and worker processes do the work. A process, unlike a thread, can be
stopped when it overruns, and can abort without ending the others.
"""
