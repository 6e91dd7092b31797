"""The flags that change what this addon plans. `run` and the commands that predict it take the same ones."""

import dataclasses

from addons.core.problems import UserError
from addons.core.reader import Reader
from addons.kapp import views


@dataclasses.dataclass(frozen=True)
class Options:
    honor_skip_tls_verify: bool = False
    install_packages: frozenset[str] = frozenset()

    def check(self, reader: Reader) -> None:
        if self.honor_skip_tls_verify and views.beside_tanzu(reader):
            raise UserError(
                "--honor-skip-tls-verify is refused beside Tanzu: it changes the values, "
                "so the Secrets would flap between the two controllers. "
                "Drop the flag, or install our CRD once Tanzu is retired"
            )
