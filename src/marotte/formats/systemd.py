"""A user's systemd unit that keeps a show playing."""

from collections.abc import Sequence

STOPPED_STATUS = 3  # What `play` exits with after STOP, which no restart may undo.

_UNIT = """\
[Unit]
Description={description}
After=sound.target pipewire.service pipewire-pulse.service pulseaudio.service
StartLimitIntervalSec=0

[Service]
ExecStart={command}
{environment}Restart=always
RestartSec=5
# After STOP, run 'marotte stop --clear', and start this again.
RestartPreventExitStatus={stopped}
# Only the supervisor is told to end, and the machine gets time to park.
KillMode=mixed
TimeoutStopSec=20

[Install]
WantedBy=default.target
"""


def _quoted(text: str) -> str:
    escaped = "".join(f"\\x{ord(c):02x}" if c in '\\"' or ord(c) < 32 else c for c in text)
    return '"' + escaped.replace("%", "%%") + '"'


def unit_text(name: str, command: Sequence[str], environment: dict[str, str]) -> str:
    shown = "".join(c if c.isprintable() and c != "\\" else " " for c in name).replace("%", "%%")
    program, *arguments = map(_quoted, command)
    return _UNIT.format(
        description=f"Marotte show {shown}",
        command=" ".join([program, *(argument.replace("$", "$$") for argument in arguments)]),
        environment="".join(
            f"Environment={_quoted(f'{key}={value}')}\n" for key, value in environment.items()
        ),
        stopped=STOPPED_STATUS,
    )
