"""Make an assignment from the book's exercises: ``python -m tools.assignment``."""
