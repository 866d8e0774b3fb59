"""What the tests of onboard computers share."""

import numpy as np
from uno import Host

from marotte.document.links.link import make_link
from marotte.document.links.port import make_port
from marotte.document.links.port_config import PortConfig
from marotte.links.boards.onboard.host_protocol import HostProtocol

JITTER_US = 1.5  # Between two pulses of one asked width.
WORKSHOP = {
    "OUTPUT_PINS": "{3, 2, 4, 5, 12, 11}",
    "MOTOR_PINS": "{{3, 11}}",
    "ACTIVE_LOW_PINS": "{12}",
    "INPUT_PINS": "{A0, A1, A2, A3}",
    "SELECT_PINS": "{7, 8, 9, 10}",
    "LOWEST_US": 500,
    "HIGHEST_US": 2400,
    "FASTEST_US_S": 3000,
}


def servo(number, low=1000, high=2000, park=1500, speed=3000, **more):
    return PortConfig(number, "servo", low, high, park, speed, 30_000, **more)


def switch(number, longest_on_s=10):
    return PortConfig(number, "switch", 0, 1, 0, 1, 1, longest_on_s=longest_on_s)


def dimmer(number, high=1):
    return PortConfig(number, "dimmer", 0, high, 0, 1, 1)


def host_of(bench, configs, **keys):
    ports = tuple(make_port(config.number, kind="switch") for config in configs)
    protocol = HostProtocol(make_link("onboard:/dev/uno", ports=ports, **keys))
    protocol.configure(configs)
    host = Host(bench, protocol)
    host.connect()
    return host


def longest_step(widths):
    return np.abs(np.diff(widths)).max()


def level(bench, pin):
    return bench.events["edge", 0, pin][-1][1]
