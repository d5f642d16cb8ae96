"""Ghost's admin, for a small food magazine: Ember, with a Lexical editor in React."""
