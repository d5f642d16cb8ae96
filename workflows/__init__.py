"""Python workflows over recipes, their builder, and the agents that make their judgement calls."""
