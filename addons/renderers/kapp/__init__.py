"""kapp-controller alone: its values, their formats and checks, and Tanzu's ways."""
