"""A Helm repository and an OCI registry on loopback, with a chart for the real helm to template."""

import base64
import datetime
import hashlib
import http.server
import io
import ipaddress
import json
import ssl
import tarfile
import threading

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from addons.sandbox import binaries
from tests.support import cli, templated

LOGIN = {"username": "reader", "password": "repository-pass"}
_SCHEMA = {
    "properties": {
        "replicas": {"type": "integer"},
        "token": {"type": "string", "pattern": "^tok-"},
        "image": {"additionalProperties": False, "properties": {"tag": {"type": "string"}}},
    }
}
FILES = {
    "values.yaml": "replicas: 1\nimage: {tag: v1}\nlevel: info\n",
    "values.schema.json": json.dumps(_SCHEMA),
    "crds/widgets.yaml": """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
""",
    "templates/tests/probe.yaml": """
apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {helm.sh/hook: test}}
""",
    "templates/hook.yaml": """
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ randAlphaNum 8 | lower }}
  annotations: {helm.sh/hook: pre-upgrade}
""",
    "templates/secret.yaml": """
apiVersion: v1
kind: Secret
metadata: {name: {{ .Release.Name }}}
data:
  password: {{ .Values.password | default "the-default" | b64enc }}
  config: {{ printf "seed: %s\\nlevel: %s\\n" (randAlphaNum 16) .Values.level | b64enc }}
""",
    "templates/config.yaml": """
{{- if .Values.broken }}{{ .Values.broken.deep.er }}{{ end }}
{{- if .Values.tell }}{{ fail (printf "bad %s %s" .Values.password (b64enc .Values.httpsProxy)) }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}, namespace: {{ .Release.Namespace }}}
data:
  kubernetes: {{ .Capabilities.KubeVersion.Version }}
  monitored: {{ .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" | quote }}
  ca: {{ (genSelfSignedCert "ca" nil nil 1).Cert | quote }}
  day: {{ now | date "2006-01-02" | quote }}
  second: {{ now | unixEpoch | quote }}
  {{- with .Values.httpsProxy }}
  proxy: {{ . }}
  encoded: {{ b64enc . }}
  {{- end }}
  {{- with .Values.extra }}
  extra: {{ toJson . | quote }}
  {{- end }}
""",
    "templates/deployment.yaml": """
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  template:
    metadata:
      annotations:
        random: {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum }}
        password: {{ .Values.password | default "" | sha256sum }}
    spec:
      containers:
        - name: app
          image: app:{{ .Values.image.tag }}
          args: [--quiet, --zone={{ .Values.zone }}]
""",
}
_SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: metrics}\n"
_DROPPED = ("crds/widgets.yaml", "templates/hook.yaml")
VERSIONS = {
    "1.0.0": FILES,
    "2.0.0": {name: text for name, text in FILES.items() if name not in _DROPPED}
    | {"templates/service.yaml": _SERVICE},
}


def environment(home):
    """With helm on PATH, and none of the developer's settings for it."""
    program = binaries.find(binaries.HELM)[binaries.HELM]
    return {"PATH": cli.search_path(program.parent), "HELM_CONFIG_HOME": home, "HELM_DATA_HOME": home}


def _archive(version, files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in (files | {"Chart.yaml": json.dumps(_metadata(version))}).items():
            entry = tarfile.TarInfo(f"demo/{name}")
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


def _metadata(version):
    return {"apiVersion": "v2", "name": "demo", "version": version}


def _digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


class Repository(http.server.ThreadingHTTPServer):
    """Given a folder for its key, it is `private`: it has a CA of its own, and asks for `LOGIN`."""

    def __init__(self, private=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.is_private, self.asked, self.files = bool(private), [], {"/v2/": b"{}"}
        self.url = f"{'https' if private else 'http'}://127.0.0.1:{self.server_port}"
        if private:
            self._secure(private / "server.pem")
        entries = [_metadata(each) | {"urls": [f"demo-{each}.tgz"]} for each in VERSIONS]
        self.files["/index.yaml"] = json.dumps({"apiVersion": "v1", "entries": {"demo": entries}}).encode()
        for version, files in VERSIONS.items():
            archive = self.files[f"/demo-{version}.tgz"] = _archive(version, files)
            manifest = {
                "schemaVersion": 2,
                "config": self._blob("config.v1+json", json.dumps(_metadata(version)).encode()),
                "layers": [self._blob("chart.content.v1.tar+gzip", archive)],
            }
            text = json.dumps(manifest).encode()
            self.files |= {f"/v2/charts/demo/manifests/{each}": text for each in (version, _digest(text))}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def profile(self, name, values, *, version="1.0.0", chart=None, install=None, **options):
        place = {"repository": self.url, "name": "demo"} | (chart or {})
        return templated.profile(
            name, values, install={"chart": place, "version": version} | (install or {}), **options
        )

    def _blob(self, kind, data):
        self.files[f"/v2/charts/demo/blobs/{_digest(data)}"] = data
        return {"mediaType": f"application/vnd.cncf.helm.{kind}", "digest": _digest(data), "size": len(data)}

    def _secure(self, file):
        key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
        name, day = x509.Name.from_rfc4514_string("CN=charts"), datetime.timedelta(days=1)
        address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        pem = serialization.Encoding.PEM
        self.ca = builder.add_extension(address, False).sign(key, hashes.SHA256()).public_bytes(pem).decode()
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        file.write_text(self.ca + secret.decode())
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(file)
        self.socket = context.wrap_socket(self.socket, server_side=True)


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        given, body = self.headers.get("Authorization"), self.server.files.get(self.path)
        self.server.asked.append((self.path, given))
        login = "Basic " + base64.b64encode(":".join(LOGIN.values()).encode()).decode()
        status = 401 if self.server.is_private and given != login else 200 if body else 404
        body = body if status == 200 else b""
        self.send_response(status)
        self.send_header("WWW-Authenticate", 'Basic realm="charts"')
        self.send_header("Content-Type", "application/vnd.oci.image.manifest.v1+json")
        self.send_header("Docker-Content-Digest", _digest(body))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass
