"""Text in and out: files, YAML, go-yaml's bytes and kubectl's apply."""
