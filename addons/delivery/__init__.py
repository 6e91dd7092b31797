"""From a rendering to a cluster that is proven to run it: revision, admit, write, prove."""
