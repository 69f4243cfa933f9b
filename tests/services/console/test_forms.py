"""A form comes from the whole schema, holds one value, and names a wrong one at its field."""

import json
import re

import pytest
from playwright.sync_api import expect

from services.console.deployment import on_the_cluster_only
from services.console.visits import last_run, look_again, not_syncing, press
from twincast.snapshot import load_snapshot

CHANGING = """
twincast: 1
name: changing
version: VERSION
input_schema: {type: object, properties: {amount: {type: integer, title: TITLE}}}
graph:
  nodes: {said: {value: "{{ input.amount }} TITLE"}}
  output: "{{ said }}"
"""


@pytest.fixture
def form(page):
    press(page, "booking")
    return page.locator(".composer")


def sent(page):
    press(page, "Run")
    return json.loads(last_run(page).locator(".outcome pre").inner_text())


def in_editor(form):
    press(form, "Edit as JSON")
    return form.get_by_label("Input as JSON")


@on_the_cluster_only
def test_every_part_of_a_schema_has_fields(page, form):
    expect(form.get_by_label("Seats")).to_have_value("2")
    expect(form.get_by_label("Seats")).to_have_accessible_description("at least 1 · at most 10")
    form.get_by_label("account").fill("12,345,678,901,234,567,891")
    form.locator(".field", has=page.get_by_label("note")).last.get_by_label("No value").check()
    form.get_by_label("urgent").select_option("false")
    form.get_by_label("한식").check()
    form.get_by_label("vegan").check()
    form.get_by_role("group", name="Address").get_by_label("City").fill('"부산", 항구')
    for name in ("Gone", "Ara"):
        press(form, "Add to guests")
        page.keyboard.insert_text(name)
    press(form, "Remove guests 1")
    form.get_by_label("Kind of payment").select_option("invoice")
    form.get_by_label("company").fill("Acme")
    press(form.get_by_role("group", name="referrer").last, "Add")
    page.keyboard.insert_text("inner")
    assert sent(page) == {
        "account": 12345678901234567891,
        "seats": 2,
        "note": None,
        "urgent": False,
        "meals": ["한식", "vegan"],
        "address": {"city": '"부산", 항구', "country": "KR"},
        "guests": [{"name": "Ara"}],
        "payment": {"by": "invoice", "company": "Acme"},
        "referrer": {"referrer": {"code": "inner"}},
    }
    expect(last_run(page).locator(".steps")).to_contain_text("took large")


def test_a_wrong_value_is_named_at_its_field_and_starts_no_run(page, form, gateway, person):
    form.get_by_label("extra").fill("a, b")
    press(form, "Run")
    expect(form.get_by_label("extra")).to_have_accessible_description(re.compile("Write JSON"))
    form.get_by_label("extra").fill("")

    form.get_by_label("Seats").fill("99")
    form.get_by_label("Postcode").fill("123")
    press(form, "Add to guests")
    form.get_by_label("age").fill("ten")
    form.get_by_label("Kind of payment").select_option("card")
    form.get_by_label("months").fill("24")
    press(form, "Run")
    for label, fault in {
        "account": "This is required.",
        "Seats": "Enter at most 10.",
        "City": "This is required.",
        "Postcode": "This must match the pattern",
        "name": "This is required.",
        "age": "Enter a whole number.",
        "months": "Enter at most 12.",
    }.items():
        field = form.get_by_role("textbox", name=label)
        expect(field).to_have_accessible_description(re.compile(f"^{fault}"))
        expect(field).to_have_attribute("aria-invalid", "true")
    expect(form.get_by_label("account")).to_be_focused()

    in_editor(form)
    press(form, "Run")
    expect(form.get_by_role("alert")).to_contain_text("address › city: This is required.")
    assert gateway.runs_of(person) == []


@on_the_cluster_only
def test_the_form_and_the_editor_hold_one_value(page, form):
    form.get_by_label("account").fill("1")
    editor = in_editor(form)
    assert json.loads(editor.input_value()) == {"account": 1, "seats": 2}
    editor.fill('{"account": ')
    press(form, "Edit as JSON")
    expect(form.get_by_role("alert")).to_contain_text("not JSON yet")

    odd = {
        "account": 12345678901234567891,
        "note": "",
        "urgent": "maybe",
        "meals": ["vegan", "vegan"],
        "address": None,
        "guests": [],
        "payment": {"by": "invoice", "company": "a\r\nb"},
        "__proto__": {"unknown": 0.1},
    }
    editor.fill(json.dumps(odd))
    press(form, "Edit as JSON")
    expect(form.get_by_label("account")).to_have_value("12345678901234567891")
    page.reload()
    form.get_by_label("Last words").fill("Bye")
    assert json.loads(in_editor(form).input_value()) == {**odd, "last": "Bye"}

    editor.fill('{"account": 7}')
    press(form, "Edit as JSON")
    form.get_by_label("Seats").fill("3")
    assert sent(page) == {"account": 7, "seats": 3}


def test_a_page_says_that_a_new_version_was_deployed_under_it(page, gateway, person, tmp_path):
    def deploy(version, title):
        text = CHANGING.replace("VERSION", version).replace("TITLE", title)
        (tmp_path / "workflow.yaml").write_text(text, "utf-8")
        gateway.site.deploy(load_snapshot(tmp_path))

    deploy("1.0.0", "Won")
    page.reload()
    press(page, "changing")
    page.get_by_label("Won").fill("5000")
    with not_syncing(page):
        deploy("2.0.0", "Dollars")
        press(page, "Run")
        expect(page.get_by_role("alert")).to_contain_text("now at version 2.0.0")
    assert gateway.runs_of(person) == []
    look_again(page)
    press(page, "Use 2.0.0")
    expect(page.get_by_label("Dollars")).to_have_value("5000")
    press(page, "Run")
    expect(last_run(page).locator(".answer")).to_have_text("5000 Dollars")
