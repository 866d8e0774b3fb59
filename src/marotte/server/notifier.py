"""Wakes every browser's connection when something that it shows has changed."""

from collections.abc import Callable

from marotte.server.protocol.status import Notification


class Notifier:
    def __init__(self) -> None:
        self.listeners: set[Callable[[Notification | None], None]] = set()

    def notify(self, notification: Notification | None = None) -> None:
        """Wakes every listener. A notification, if given, is shown to the user."""
        for listener in self.listeners:
            listener(notification)
