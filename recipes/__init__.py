"""The Recipe format: model, parameter types, reading and writing, import."""
