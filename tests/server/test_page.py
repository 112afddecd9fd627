from contextlib import contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.library import EMMA, EX, MARKUP, NONSENSE

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def visit(program, server):
    """Opens a page, which must throw nothing, open no dialog and fetch nothing from elsewhere."""
    chromium = program("chromium")

    @contextmanager
    def opened(path, **device):
        page = browser.new_page(**device)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(server.url) or faults.append(sent.url))
        page.goto(server.url + path)
        yield page
        page.close()
        assert faults == []

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield opened


def address(question):
    return "/?" + urlencode({"question": question})


def test_a_question_is_completed_asked_and_linked_by_keyboard(visit):
    with visit("/") as page:
        expect(page.locator("#question")).to_be_focused()
        page.keyboard.insert_text("Who is the author of Uly")
        expect(page.get_by_role("option")).to_have_text(["Ulysses"])
        for key in ("ArrowDown", "Enter", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#answers td")).to_have_text(["James Joyce"])
        assert page.url.endswith(address("Who is the author of Ulysses"))

        example = page.locator("#examples a").first
        example.press("Enter")
        expect(page.locator("#question")).to_have_value(example.inner_text())
        page.go_back()
        expect(page.locator("#answers td")).to_have_text(["James Joyce"])


def test_a_link_shows_the_answer_its_pictures_and_a_query_to_edit(visit):
    with visit(address(EMMA), permissions=["clipboard-read", "clipboard-write"]) as page:
        expect(page.locator("#answers a")).to_have_attribute("href", EX + "austen")
        expect(page.locator("#details")).to_contain_text("author of Emma")
        expect(page.locator("#derivation .word")).to_contain_text(["Who", "author", "Emma"])
        expect(page.locator("#ungrounded .entity")).to_contain_text("Emma")
        expect(page.locator("#grounded .arc text")).to_contain_text(["author"])
        left, right = (page.locator(name).bounding_box() for name in ("#ungrounded", "#grounded"))
        assert left["y"] == right["y"] and left["x"] < right["x"]

        box = page.locator("#sparql")
        box.fill(box.input_value().replace("emma", "ulysses"))
        box.press("Control+Enter")
        expect(page.locator("#rows td")).to_have_text([EX + "joyce"])
        page.locator("#copy").press("Enter")
        assert page.evaluate("navigator.clipboard.readText()") == box.input_value()
        box.fill("CLEAR ALL")
        page.locator("#run").press("Enter")
        expect(page.locator("#rows")).to_contain_text("update")

        page.locator("#others").evaluate("others => others.open = true")
        other = page.locator("#readings a").first
        reading = other.inner_text()
        other.press("Enter")
        expect(page.locator("#details dd").first).to_have_text(reading)
        assert "choice=" in page.url


def test_labels_and_questions_stay_text_and_fit_a_phone(visit):
    phone = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
    with visit(address("Who is the author of Mischief?"), **phone) as page:

        def ask(question):
            page.locator("#question").fill(question)
            page.get_by_role("button", name="Ask").tap()

        expect(page.locator("#answers td")).to_have_text([MARKUP])
        assert page.locator("#answers a").count() == 0  # Its IRI is a script.
        ask(f'Which books have the author "{MARKUP}"?')
        expect(page.locator("#derivation")).to_contain_text("onerror")
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        ask(NONSENSE)
        expect(page.locator("#verdict")).to_have_text("No answer")
        ask("?")
        expect(page.get_by_role("status")).to_contain_text("no words")


def test_the_reference_needs_nothing_from_elsewhere(visit):
    with visit("/docs") as page:
        expect(page.locator("h2")).to_contain_text(["GET /ask", "POST /sparql", "Result"])
