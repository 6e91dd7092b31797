"""A real etcd and kube-apiserver on loopback, for the demo, the tests and the benchmark."""
