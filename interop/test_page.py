"""The page and the report, in Chromium."""

import json

from conftest import ROOT, SWELL, rulemint
from playwright.sync_api import expect

MARCH = ROOT / "examples/march.csv"
MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 360, "height": 740}


def open_tool(page, server, name):
    page.goto(f"{server}/#{name}")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def check(page):
    page.get_by_role("button", name="Check").click()
    return page.get_by_role("status")


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("link", name=label).click()
    return download.value.path()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_example_gives_a_receipt_for_the_same_result_on_a_phone(page, server):
    page.set_viewport_size(PHONE)
    for tool in json.loads(rulemint("list", "--format", "json").stdout):
        example = json.loads(rulemint("describe", tool["name"], "--format", "json").stdout)["example"]
        payload = json.loads(
            rulemint("run", tool["name"], "-", "--format", "payload", stdin=json.dumps(example)).stdout
        )
        open_tool(page, server, tool["name"])
        page.get_by_role("button", name="Load the example").click()
        expect(check(page)).to_be_visible()
        assert json.loads(downloaded(page, "Download the receipt").read_text())["output_payload"] == payload
        assert fits(page), tool["name"]


def test_a_long_amount_by_keyboard_alone(page, server):
    open_tool(page, server, "royalty")
    price = str(2**255 + 1)
    for _ in range(3):
        page.keyboard.press("Tab")
    for text in (price, "10000", "1", MARKUP):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    result = page.get_by_role("region", name="Result")
    expect(result).to_be_focused()
    for part in (
        "There is a discrepancy",
        f"recomputed value ({price})",
        f"floor({price} * 10000 / 10000)",
        "Marketplace",
    ):
        expect(result).to_contain_text(part)
    page.get_by_label("sale_price").fill("1")
    expect(result).not_to_contain_text("discrepancy")


def test_an_error_stands_at_its_field_inside_a_list(page, server):
    open_tool(page, server, "invoice-totals")
    page.get_by_role("button", name="Load the example").click()
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Add to lines").click()
    page.keyboard.type(MARKUP)
    expect(check(page)).to_contain_text("refused")
    wrong = page.get_by_label("quantity").nth(1)
    expect(wrong).to_be_focused()
    expect(wrong).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".error", has_text=f"lines[1].quantity ({MARKUP}) is not a number")).to_be_visible()
    expect(page.get_by_label("quantity").first).to_have_attribute("aria-invalid", "false")


def test_a_dropped_receipt_is_verified_and_a_table_gets_its_report(page, server):
    open_tool(page, server, "transfer-fee")
    receipts = rulemint("batch", "transfer-fee", MARCH).stdout
    for text, verdict in [(receipts, "Verified"), (receipts.replace("OVER_CREDITED", "MATCH"), "Not verified")]:
        make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'r.jsonl')); return data }"
        page.dispatch_event("#drop", "drop", {"dataTransfer": page.evaluate_handle(make, text)})
        expect(page.get_by_role("status").locator("b")).to_have_text(verdict)

    page.locator("#options").fill("--keep nothing")
    page.locator("#file").set_input_files(MARCH)
    expect(page.get_by_role("status")).to_contain_text("there is no column nothing")
    page.locator("#options").fill("--keep 'signature'")
    page.locator("#file").set_input_files(MARCH)
    expect(page.frame_locator("iframe").locator(".finding")).to_have_text("7 of 60 records have a discrepancy.")
    assert "4KqfeUkwFWiR" in downloaded(page, "Download the report").read_text()


def test_the_page_asks_for_the_token(page, start_server, tmp_path):
    (tmp_path / "token").write_text("0123456789abcdef")
    page.goto(start_server("--token-file", tmp_path / "token") + "/#vault")
    page.get_by_label("token").fill("0123456789abcdef")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("vault")


def test_the_report_stands_alone_fits_a_phone_and_prints(page, tmp_path):
    table, report = tmp_path / "march.csv", tmp_path / "march.html"
    table.write_text(MARCH.read_text().replace("4KqfeUkwFWiR", MARKUP))
    rulemint("batch", "transfer-fee", table, "--keep", "signature", "--report", report)
    page.set_viewport_size(PHONE)
    page.goto(report.as_uri())
    expect(page.locator("article")).to_have_count(7)
    expect(page.locator("article").first).to_contain_text(MARKUP)
    expect(page.locator("svg rect.fail")).to_have_count(7)
    expect(page.locator(".stake dd")).to_have_text(["+9,652,597", "-388,426", "+9,264,171"])
    assert fits(page)
    assert 1 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 5


def test_a_loaded_tool_has_a_form_and_its_fault_is_shown(page, start_server):
    open_tool(page, start_server("--rules", SWELL), "swell")
    page.get_by_label("amount").fill("3")
    page.get_by_role("textbox").first.fill("a" * 100_000)
    expect(check(page)).to_contain_text("takes more memory")
    expect(page.get_by_role("link", name="Download the receipt")).to_have_count(0)
