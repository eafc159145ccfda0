import json
import os
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

from shinsokaku import Analyzer, Corpus
from shinsokaku.files import convert
from shinsokaku.formats.tables import read_table

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser, server):
    """Fails a test in which a script fails, or the page asks any other server."""
    page, faults = browser.new_page(locale="en-GB"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    page.goto(server.address)
    yield page
    page.close()
    assert not faults


def open_tab(page, name):
    page.locator("nav").get_by_text(name, exact=True).click()
    expect(page.locator("[aria-current]")).to_have_text(name)


def saved(server):
    records = map(json.loads, server.corrections.read_text("utf-8").splitlines())
    return [label for record in records for _, _, label in record["labels"]]


def test_pasted_text_is_coloured_linked_and_explained(page, server):
    page.fill("textarea", "😀、太郎が8時に東京に行った。")
    expect(page.locator(".phrase")).to_have_text(["太郎が", "8時に", "東京に"])
    expect(page.locator("path.link")).to_have_count(3)
    page.locator(".phrase").nth(1).click()
    for text in ("time", "When, since when", "Confidence", "Runner-up", "行く"):
        expect(page.locator(".detail")).to_contain_text(text)
    page.select_option("[name=label]", "PUR")
    expect(page.locator(".detail")).to_contain_text("Saved as purpose")
    assert saved(server) == ["PUR"]
    page.locator(".chip.role", has_text="goal").click()
    expect(page.locator(".phrase.dim")).to_have_count(2)
    page.click("#language")
    expect(page.locator(".detail")).to_contain_text("着点")
    page.reload()
    expect(page.locator("[aria-current]")).to_have_text("解析")


def test_markup_stays_text_in_every_view(page, start, tmp_path):
    text = f"{MARKUP}が{MARKUP}に行った。"
    table = f"{MARKUP},text\n{MARKUP},{text}\n"
    page.fill("textarea", text)
    expect(page.locator(".sentence")).to_have_text(text)
    page.evaluate(DROP, [f"{MARKUP}.csv", f"{table}b,駅に着いた。\n"])
    expect(page.locator(".sentence")).to_have_text([text, "駅に着いた。"])
    (tmp_path / "a.csv").write_text(table, "utf-8")
    convert(tmp_path / "a.csv", tmp_path / "a.jsonl", Analyzer(fast=True))
    with start("a.jsonl") as other:
        page.goto(f"{other.address}#search")
        page.locator(".hit").first.click()
        expect(page.locator(".whole").first).to_contain_text(f"{MARKUP}: {MARKUP}")
        open_tab(page, "Charts")
        page.select_option("[name=by]", MARKUP)
        expect(page.locator(".panels h3")).to_contain_text(MARKUP)
        open_tab(page, "Profile")
        expect(page.locator(".frames")).to_contain_text("<script>")
        open_tab(page, "Review")
        expect(page.locator(".asked")).to_have_text(text)
        assert page.evaluate("window.ran ?? document.querySelector('main img, main script')") is None


def test_a_workbook_with_several_sheets_and_columns(page, tmp_path):
    book = openpyxl.Workbook()
    for sheet, answer in ((book.active, "駅に着いた。"), (book.create_sheet("二"), "海に行った。")):
        sheet.append(["質問", "回答"])
        sheet.append(["どこに行きましたか。", answer])
    book.save(tmp_path / "a.xlsx")
    page.set_input_files("[type=file]", tmp_path / "a.xlsx")
    for option, value in (("--sheet", "二"), ("--column", "回答")):
        expect(page.get_by_role("alert")).to_contain_text(option)
        page.get_by_label(option).fill(value)
        page.keyboard.press("Enter")
    expect(page.locator(".sentence")).to_have_text("海に行った。")


def test_from_a_chart_to_its_examples_and_their_file(page, analysed, tmp_path):
    open_tab(page, "Charts")
    page.select_option("[name=particle]", "に")
    expect(page.locator(".test")).to_contain_text(f"N = {Corpus(analysed).search(particle='に').total}")
    page.select_option("[name=kind]", "heatmap")
    page.locator(".heat").first.click()
    cell = Corpus(analysed).stats("genre", particle="に").cells[0]
    expect(page.locator(".hit")).to_have_count(cell.count)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    download.value.save_as(tmp_path / "hits.csv")
    assert [row["role"] for _, row in read_table(tmp_path / "hits.csv")] == [cell.value] * cell.count


def test_a_profile_leads_to_its_concordance_and_a_fault_is_shown(page):
    open_tab(page, "Profile")
    page.locator(".slot .chip", has_text="海").click()
    expect(page.locator(".hit")).to_contain_text(["海に"])
    page.click("summary")
    page.fill("[name=where]", "gnre=x")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("there is no column 'gnre'")


def test_dictionary_suggestions(page):
    open_tab(page, "Dictionary")
    page.fill("[name=entry]", "N1(人)が N2(パン)を 食べる => N1 eat N2")
    page.keyboard.press("Enter")
    expect(page.locator(".suggestion").first).to_contain_text("飲食")


def test_review_by_keyboard(page, server):
    doubts = server.get("/api/review?limit=4")["doubts"]
    codes = {label["role"]: label["code"] for label in server.get("/api/info")["labels"]}
    open_tab(page, "Review")
    for key, doubt, count in zip(["Enter", "ArrowRight", "w"], doubts, [1, 1, 2], strict=False):
        expect(page.locator(".asked")).to_have_text(doubt["sentence"])
        page.keyboard.press(key)
        expect(page.locator(".last")).to_contain_text(doubt["head"] + doubt["particle"])
        expect(page.get_by_role("status")).to_have_text(f"Labels saved: {count}")
    assert sorted(saved(server)) == sorted([codes[doubts[0]["role"]], "TIM"])
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("status")).to_have_text("Labels saved: 1")
    expect(page.locator(".asked")).to_have_text(doubts[2]["sentence"])
    page.reload()
    expect(page.locator(".asked")).to_have_text(doubts[1]["sentence"])


def test_enter_answers_after_a_change_of_language(page):
    open_tab(page, "Review")
    page.click("#language")
    expect(page.locator(".asked")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("保存済み 1件")


def test_a_marker_that_cannot_be_saved_is_not_asked(page):
    page.fill("textarea", "駅に着いた。海に行った。環境につい\nて話す。花子は先生に\n褒められた。")
    expect(page.locator(".phrase", has_text="環境")).to_have_text("環境につい て")
    others = page.locator(".phrase").count() - 1
    open_tab(page, "Review")
    page.select_option("[name=source]", "text")
    for count in range(1, others + 1):
        expect(page.locator(".asked")).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text(f"Labels saved: {count}")
    expect(page.locator(".review")).to_contain_text("Nothing is left")


def test_a_phone_shows_the_next_sentence_after_an_answer(page):
    page.set_viewport_size({"width": 360, "height": 640})
    open_tab(page, "Review")
    page.locator(".choice").last.click()
    expect(page.locator(".last")).to_be_visible()
    expect(page.locator(".asked")).to_be_in_viewport(ratio=1)


def test_without_a_corpus_and_then_without_a_server(page, start):
    with start() as alone:
        page.goto(f"{alone.address}#search")
        expect(page.locator("main")).to_contain_text("No corpus is loaded")
        open_tab(page, "Analyse")
        page.fill("textarea", "太郎が駅に行った。")
        expect(page.locator(".phrase")).to_have_count(2)
        open_tab(page, "Review")
        expect(page.locator(".asked")).to_be_visible()
        page.keyboard.press("n")
        expect(page.get_by_role("status")).to_have_text("Labels saved: 1")
    asked = page.inner_text(".asked mark")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    assert (page.inner_text(".asked mark"), saved(alone)) == (asked, ["NON"])


def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_text("Try an example").click()
    views = {"Analyse": ".phrase", "Search": ".hit", "Charts": ".bar", "Profile": ".slot", "Review": ".asked"}
    for name, part in (views | {"Roles": ".guide"}).items():
        open_tab(page, name)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, name
