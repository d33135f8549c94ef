"""The Python engines. Each has a twin in ../js/engine that computes the same frames."""
