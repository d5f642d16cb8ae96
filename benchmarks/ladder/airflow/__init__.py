"""Apache Airflow: React and Chakra."""
