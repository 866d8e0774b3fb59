import shutil

import pytest
from browser.pages import visit
from playwright.sync_api import expect, sync_playwright
from running import PATIENCE_S, running

from marotte.server.studio.routes import STATIC

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]

# With no graphics card, painting at full speed would take a whole core from the show.
SLOW_SCREEN = """{
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (paint) => setTimeout(() => request(paint), 80);
}"""

expect.set_options(timeout=PATIENCE_S * 1000)


@pytest.fixture(scope="module")
def chromium_flags():
    return []


@pytest.fixture(scope="module")
def chromium(chromium_flags):
    """Not for the whole run, since Playwright keeps an event loop going that other tests would meet."""
    assert (STATIC / "index.html").is_file(), "The studio is not built. Run 'npm run build' in studio/."
    with sync_playwright() as playwright:
        flags = QUIET_FLAGS + chromium_flags
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(chromium):
    """A blank page, whose scripts may throw nothing."""
    with chromium.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        context.add_init_script(SLOW_SCREEN)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


@pytest.fixture
def show(face_show):
    with running(face_show) as show:
        yield show


@pytest.fixture
def studio(show, page):
    """The studio's page on `show`."""
    visit(page, show.url)
    return page
