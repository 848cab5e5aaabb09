"""What a browser shows while the network is down, and once it is back."""

import errno
import socket

import pytest
from playwright.sync_api import expect
from publishers import ABOUT, DAY, Publishers
from routine import online as online
from web.test_browser import browser as browser
from web.test_browser import button
from web.test_browser import page as page

from papertide import Library
from papertide.frontends.web.jobs import JobProgress

UNREACHED = "arXiv could not be reached"


@pytest.fixture
def world(online, monkeypatch):
    world, connect = Publishers(online), socket.create_connection

    def unless_unplugged(*arguments, **options):
        if "network" in world.faults:
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
        return connect(*arguments, **options)

    monkeypatch.setattr(socket, "create_connection", unless_unplugged)
    return world


@pytest.fixture
def library(world):
    with Library(progress=JobProgress(), clock=lambda: world.now) as opened:
        yield opened


def test_first_fetch_failed_fetch_and_recovery(world, page):
    world.faults = {"network"}
    page.goto("/")
    page.get_by_label("In your own words").fill(ABOUT)
    page.get_by_text("More ways to start").click()
    page.get_by_label("Only these categories").fill("quant-ph, cs.IT, math.CO")
    button(page, "Continue").click()
    expect(page.get_by_text(UNREACHED)).to_have_count(1)
    page.goto("/")
    button(page, "Try again").click()
    expect(page.get_by_text(UNREACHED)).to_have_count(1)
    world.faults = set()
    button(page, "Try again").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Monday, 9 March 2026")

    world.faults, world.now = {"network"}, world.now + DAY
    button(page, "Check for new papers").click()
    expect(page.get_by_role("alert")).to_contain_text(UNREACHED)
    expect(page.get_by_text(UNREACHED)).to_have_count(1)
    expect(page.get_by_text("has papers yet")).to_have_count(0)
    page.goto("/status")
    expect(page.get_by_text(UNREACHED)).to_have_count(1)
    button(page, "Check now").click()
    expect(page.get_by_role("status")).to_contain_text("1 fault found")

    page.goto("/")
    world.faults = set()
    button(page, "Try again").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Tuesday, 10 March 2026")
    page.goto("/status")
    expect(page.get_by_text("None is known")).to_be_visible()
