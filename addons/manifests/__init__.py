"""Text in and out: files, YAML, go-yaml's bytes, schemas and kubectl's apply."""

# Importing it defines yaml.decode and its like, for every layer above.
from addons.manifests import functions  # noqa: F401
