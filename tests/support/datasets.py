"""Small data sets, and the workflows that they are for."""

import io
import json

import openpyxl

MODEL = 'model: {provider: openai-compatible, name: m, base_url: "${LLM_URL}"}\nprompt: Help.\n'
HTTP = '{description: D, http: {method: GET, url: "https://shop.example/x"}}'
SOURCES = {
    "text": f"""files: {{accept: [.txt], max: 2}}
tools:
  get_order: {HTTP}
  check: {{workflow: inner.yaml}}
judge: {{criteria: {{brief: {{matches: a}}}}}}
""",
    "inner": f"tools: {{refund: {HTTP}}}\n",
    "old": f"tools: {{dropped: {HTTP}}}\n",
    "json": """input_schema:
  type: object
  required: [city]
  properties:
    city: {type: string}
    days: {type: number}
    zips: {type: array, items: {type: string}}
output_schema: {type: object, required: [hot], properties: {hot: {type: boolean}}}
""",
}
CSV = 'id,input,expected\na,"Hi, 세계;\nbye",1.10\n,42,\n'
ROWS = [["id", "input", "expected"], ["a", "Hi, 세계;\nbye", "1.10"], [None, 42]]


def xlsx(*sheets, edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    edit(book.active)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def case(**keys):
    return "\n" + json.dumps({"id": "k", "input": "x", **keys})
