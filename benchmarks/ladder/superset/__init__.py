"""Apache Superset: React and Ant Design."""
