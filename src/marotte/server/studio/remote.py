"""The addresses at which a phone can reach /remote."""

import segno

from marotte.document.specs import is_loopback
from marotte.ipc.messages import Access
from marotte.ipc.run_state import network_hosts
from marotte.server.protocol.http import Remote, RemoteAddress


def remote(access: Access, port: int) -> Remote:
    hosts = [access.host]
    if access.host in ("0.0.0.0", "::"):
        hosts = network_hosts() or ["127.0.0.1"]
    query = f"?token={access.token}" if access.token else ""
    urls = [f"http://{f'[{host}]' if ':' in host else host}:{port}/remote{query}" for host in hosts]
    codes = ([[bool(dot) for dot in row] for row in segno.make_qr(url).matrix_iter(border=4)] for url in urls)
    hindrance = ""
    if all(map(is_loopback, hosts)):
        hindrance = "A phone cannot reach this studio. Start it with: marotte studio --host 0.0.0.0"
    addresses = [RemoteAddress(url, code) for url, code in zip(urls, codes, strict=True)]
    return Remote(addresses, hindrance, network_hosts())
