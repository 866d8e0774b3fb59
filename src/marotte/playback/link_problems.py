"""What a link asks for that the show does not have."""

from collections.abc import Iterable, Iterator, Sequence

from marotte.document.folder import OpenShow
from marotte.document.input_kinds import INPUTS
from marotte.document.links.board_link import board_kind
from marotte.document.links.link import make_link
from marotte.document.links.redirecting import redirected, redirections
from marotte.document.show import Show
from marotte.document.specs import Spec
from marotte.errors import MarotteError, as_sentence, suggest
from marotte.motion.rigs.rig import Rig


def require_specs_fit(opened: OpenShow, inputs: Iterable[Spec], links: Sequence[Spec]) -> None:
    """Raises MarotteError if the show cannot use an input or a link that the command line names."""
    show, taken = opened.show, redirections(opened.show.links, links)
    for flag, spec in (*(("--input", each) for each in inputs), *(("--link", each) for each in links)):
        puppets = (spec.puppet,) if spec.puppet else ()
        try:
            for problem in _unknown_puppets(show, puppets):
                raise MarotteError(problem)
            if flag == "--input":
                INPUTS[spec.kind].require_fit(spec, show)
            elif not board_kind(spec):
                for problem in make_link(spec.target, puppets=puppets).problems(show, opened.rig):
                    raise MarotteError(problem)
            elif spec.target in taken:
                redirected(taken[spec.target], spec)
            else:
                boards = (link for link in show.links if link.ports and link.problem)
                causes = (f"the link to {link.target} sends nothing: {link.problem}" for link in boards)
                raise ValueError(next(causes, "the show has no servo link left to redirect. Add one in Wire"))
        except (MarotteError, ValueError) as error:
            raise MarotteError(f"{flag} {spec}: {as_sentence(error)}") from None


def link_problems(show: Show, rig: Rig) -> Iterator[str]:
    targets = [link.target for link in show.links]
    for number, (link, target) in enumerate(zip(show.links, targets, strict=True)):
        place = f"the link to {target}"
        if target in targets[:number]:
            yield f"{place}: it is listed twice, and only the first counts. Make them one."
        if link.problem:
            missing = [record.kind for record in (link, *link.ports) if record.kind not in record.registry]
            package = show.plugins.get(missing[0]) if missing else None
            source = f": it is in the package {package}" if package else ""
            yield f"{place} sends nothing: {link.problem}{source}."
        else:
            problems = (*_unknown_puppets(show, link.puppets), *link.problems(show, rig))
            yield from (f"{place}: {problem}" for problem in problems)


def _unknown_puppets(show: Show, puppets: tuple[str, ...]) -> list[str]:
    unknown = (name for name in puppets if name not in show.puppets)
    return [f"there is no puppet '{name:.80}'. {suggest(name, show.puppets)}" for name in unknown]
