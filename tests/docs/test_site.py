"""The manual as a whole: its size, its links, and the site in a real browser."""

import os
import re
import shutil
import sys
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

import taskgeom
from maintenance import gallery
from taskgeom.resources import ROOT
from tests.workflow.running import run


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    # The examples on real data have tests of their own.
    environment = os.environ | {"TASKGEOM_TEST_DATA": ""}
    run([sys.executable, "-m", "sphinx", "-qW", ROOT / "docs", folder], ROOT, env=environment)
    return folder


@cache
def parsed(page):
    return BeautifulSoup(page.read_text(), "html.parser")


def leads_somewhere(file, anchor=""):
    return file.exists() and (not anchor or parsed(file).find(id=anchor) is not None)


@pytest.mark.parametrize(("pages", "limit"), [("README.md", 700), ("docs/guide/*.md", 9000)])
def test_the_readme_and_the_guide_stay_short(pages, limit):
    assert 300 < sum(len(page.read_text().split()) for page in ROOT.glob(pages)) <= limit


def test_the_pages_that_the_readme_and_the_messages_name_exist():
    files = [ROOT / "README.md", *ROOT.glob("config/*.*"), *ROOT.glob("resources/*.yaml")]
    files += [
        file for end in ("py", "smk", "yaml", "html") for file in ROOT.glob(f"workflow/**/*.{end}")
    ]
    named = {
        page for file in files for page in re.findall(r"docs/[\w/]+\.(?:md|png)", file.read_text())
    }
    assert len(named) > 20
    assert [page for page in named if not (ROOT / page).exists()] == []


def test_an_example_without_its_data_shows_its_stored_figure(tmp_path, monkeypatch):
    monkeypatch.delenv("TASKGEOM_TEST_DATA", raising=False)
    page = gallery.page("nwb", tmp_path)
    assert page.startswith("# From an NWB file")
    assert ("(<nwb.png>)" in page, gallery.STORED in page) == (True, True)


@pytest.mark.slow
def test_every_link_and_image_of_the_site_leads_somewhere_within_it(site):
    links = {
        (page.parent, link.path or page.name, link.fragment)
        for page in site.rglob("*.html")
        for key in ("href", "src")
        for tag in parsed(page).find_all(attrs={key: True})
        if not (link := urlsplit(tag[key])).scheme
    }
    assert len(links) > 1000
    files = {(folder / unquote(path), anchor) for folder, path, anchor in links}
    assert [link for link in files if not leads_somewhere(link[0].resolve(), link[1])] == []


@pytest.mark.slow
def test_the_reference_has_every_function_and_option(site):
    functions, commands = (site / f"reference/{name}.html" for name in ("functions", "commands"))
    assert all(leads_somewhere(functions, f"taskgeom.{name}") for name in taskgeom.__all__)
    assert "Statistics:" in parsed(functions).text
    assert "--cross-time" in parsed(commands).text


@pytest.mark.slow
def test_the_site_is_searched_offline_and_fits_a_phone(site):
    if not (program := shutil.which("chromium")):
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        page, requests = browser.new_page(offline=True, viewport={"width": 380, "height": 700}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{(site / 'search.html').as_uri()}?q=kilosort")
        page.locator("ul.search a[href^='guide/neurons.html']").first.wait_for()
        for file in site.glob("[fgr]*/*.html"):
            page.goto(file.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 380, file.name
    assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
