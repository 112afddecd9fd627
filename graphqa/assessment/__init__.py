"""Score an engine on questions with known answers, and say where it lost each one."""
