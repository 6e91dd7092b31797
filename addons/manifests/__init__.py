"""Text in and out: files, YAML, go-yaml's bytes, schemas and kubectl's apply."""
