"""The show's links, as a message. It is apart from the others because the engine must not import it."""

from marotte.document.links.link import Link
from marotte.ipc.messages import Kept


class WantedLinks(Kept):
    links: tuple[Link, ...]  # Only those that can run.


class LinkEngaged(Kept):
    """Whether a link's receiver is owed the safe state, for the link's next process."""

    spec: str
    is_engaged: bool

    @property
    def key(self) -> str:
        return self.spec


class Redirects(Kept):
    targets: list[str]  # The servo links that the command line names.
