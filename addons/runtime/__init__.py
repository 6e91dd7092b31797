"""All the I/O: watches, queues, writes, leadership, admission and metrics."""
