"""The flags that several commands share, and the types of flag values."""

import argparse
import math

from addons.core import objects
from addons.kapp.options import Options


def duration(text: str) -> float:
    """A Go duration, in seconds."""
    import durationpy

    try:
        seconds: float = durationpy.from_str(text).total_seconds()
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"{text!r} is not a duration such as 500ms, 15s or 1h30m") from None
    if seconds <= 0:
        raise argparse.ArgumentTypeError("must be longer than zero")
    return seconds


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def rate(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError("must be 0 or more")
    return float(text)


def switch(text: str) -> bool:
    """Go's flags take `--flag=false`, and manifests written for Tanzu may too."""
    if text.lower() not in ("1", "t", "true", "0", "f", "false"):
        raise argparse.ArgumentTypeError(f"{text!r} is not true or false")
    return text.lower() in ("1", "t", "true")


def name(text: str) -> str:
    if text and not objects.is_object_name(text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a valid name: use lower-case letters, digits, - and ."
        )
    return text


def add_login(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kubeconfig", metavar="FILE", help="default: $KUBECONFIG, ~/.kube/config, the pod's account"
    )
    parser.add_argument("--context", metavar="NAME", help="the kubeconfig context to use")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what is planned (give other commands the same as `run`)")
    group.add_argument(
        "--honor-skip-tls-verify",
        action="store_true",
        help="render dangerousSkipTLSVerify from the config, else from the Cluster's annotation",
    )
    group.add_argument(
        "--install-packages",
        metavar="NAME,...",
        action="append",
        default=[],
        help="the packages that spec.install may install (default: none)",
    )


def options(arguments: argparse.Namespace) -> Options:
    packages = {package.strip() for listed in arguments.install_packages for package in listed.split(",")}
    return Options(arguments.honor_skip_tls_verify, frozenset(packages - {""}))
