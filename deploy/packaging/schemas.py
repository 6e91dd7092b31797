"""JSON Schemas for editors and kubeconform. They refuse what `addons render` would, CEL rules aside."""

import pathlib

from addons.api import schema
from addons.core.objects import Object
from addons.manifests import printing
from deploy.packaging import source

_DRAFT = "http://json-schema.org/draft-07/schema#"
# OpenAPI's own, or converted below. Its formats, such as int32, are not JSON Schema's.
_DROPPED = ("x-kubernetes-", "nullable", "format")


def write(output: pathlib.Path) -> pathlib.Path:
    folder = output / "schemas"
    for file in sorted(schema.crd_folder().glob("*.yaml")):
        spec = source.only(source.parse(file.read_text()), "CustomResourceDefinition")["spec"]
        group, kind = spec["group"], spec["names"]["kind"]
        (folder / group).mkdir(parents=True, exist_ok=True)
        for version in spec["versions"]:
            document = _document(f"{group}/{version['name']}", kind, version["schema"]["openAPIV3Schema"])
            (folder / group / f"{kind.lower()}_{version['name']}.json").write_text(printing.to_json(document))
    return folder


def _document(api_version: str, kind: str, root: Object) -> Object:
    fields = root["properties"] | {
        "apiVersion": {"type": "string", "enum": [api_version]},
        "kind": {"type": "string", "enum": [kind]},
        "metadata": schema.OBJECT_META,
    }
    required = ["apiVersion", "kind", "metadata", *root.get("required", ())]
    return {"$schema": _DRAFT, "title": kind} | _converted(
        root | {"properties": fields, "required": required}
    )


def _converted(field: Object, *, optional: bool = False) -> Object:
    result = {keyword: value for keyword, value in field.items() if not keyword.startswith(_DROPPED)}
    types = ["integer", "string"] if field.get(schema.INT_OR_STRING) else [field["type"]]
    # To the server a null is a field left out. We mark one nullable only so that it can be refused.
    if (optional or "default" in field) and not field.get("nullable"):
        types.append("null")
        if "enum" in field:
            result["enum"] = [*field["enum"], None]
    result["type"] = types if len(types) > 1 else types[0]
    if "items" in field:
        result["items"] = _converted(field["items"])
    if "properties" in field:
        result["properties"] = {
            name: _converted(each, optional=name not in field.get("required", ()))
            for name, each in field["properties"].items()
        }
    if "required" in field:
        result["required"] = [
            name for name in field["required"] if "default" not in field["properties"][name]
        ]
    if "additionalProperties" in field:
        result["additionalProperties"] = _converted(field["additionalProperties"], optional=True)
    elif "object" in types and not field.get(schema.PRESERVE_UNKNOWN):
        result["additionalProperties"] = False
    return result
