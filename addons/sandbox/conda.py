"""Installs conda-forge packages without conda: `python -m addons.sandbox.conda PREFIX DOWNLOADS SPEC...`.

It is a program of its own because py-rattler's threads can crash the interpreter as it exits.
"""

import asyncio
import os
import pathlib
import sys

import rattler


async def install(prefix: pathlib.Path, downloads: pathlib.Path, specs: list[str]) -> None:
    bars = sys.stderr.isatty()
    print("  reading the package index", file=sys.stderr)
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=bars),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    for record in records:
        size = (record.size or 0) / 1e6
        print(f"  fetching {record.name.normalized} {record.version} ({size:.1f} MB)", file=sys.stderr)
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False, show_progress=bars
    )


def main() -> None:
    prefix, downloads, *specs = sys.argv[1:]
    status = 0
    try:
        asyncio.run(install(pathlib.Path(prefix), pathlib.Path(downloads), specs))
    except Exception as error:  # py-rattler's errors share no base class
        print(f"  {error}", file=sys.stderr)
        status = 1
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
