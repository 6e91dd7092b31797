# Credentials are masked, so do not apply this.
config:
  datacenter: dc-1
  enabled: true
  password: "***"
  region: ""
  thumbprint: "01:23:45:67:89:AB:CD:EF:01:23:45:67:89:AB:CD:EF:01:23:45:67"
  username: "***"
  vcenter: vcenter.example.com
  zone: ""
