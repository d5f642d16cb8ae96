"""Finding out that a recipe is broken, and letting a person show the way on where it stops."""
