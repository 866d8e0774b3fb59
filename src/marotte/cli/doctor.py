"""`marotte doctor`"""

from marotte.errors import MarotteError, explained


def doctor() -> None:
    """Say what this computer has, what it lacks, and how to get that."""
    import platform
    import textwrap
    from importlib.metadata import version

    from marotte.cli.common.diagnostics import EXAMINATIONS

    print(f"Marotte {version('marotte')}, on Python {platform.python_version()} and {platform.platform()}\n")
    for subject, examine in EXAMINATIONS.items():
        try:
            mark, finding = "ok", examine()
        except (MarotteError, OSError) as error:
            mark, finding = "LACKS", explained(error)
        heading = f"{mark:6}{subject:14}"
        print(
            textwrap.fill(
                finding,
                100,
                initial_indent=heading,
                subsequent_indent=" " * len(heading),
                break_on_hyphens=False,
                break_long_words=False,
            )
        )
