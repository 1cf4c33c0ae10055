"""Installs MySQL's own server, from conda-forge into the folder that is named, where there is no micromamba."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_server(folder: str) -> None:
    packages = await solve(["conda-forge"], ["mysql-server=9.6"], virtual_packages=VirtualPackage.detect())
    await install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_server(sys.argv[1]))
