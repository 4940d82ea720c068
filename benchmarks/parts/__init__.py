"""The parts of speed.py. Each yields rows, and its arguments after the first name the inputs that it needs."""
