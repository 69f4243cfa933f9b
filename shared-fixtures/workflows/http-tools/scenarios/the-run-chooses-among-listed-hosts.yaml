input: Read the manual.
model:
  - call:
      - read_page: {url: "https://docs.example.org/환불?page=2#top"}
      - read_page: {url: "https://example.com.example.net/"}
      - read_page: {url: "https://example.com@example.net/"}
      - read_page: {url: example.com/faq}
  - say: Thirty days.
tools:
  read_page: {text: Thirty days.}
expect:
  stop_reason: completed
  tools_used:
    - {name: read_page, status: ok}
    - {name: read_page, status: blocked}
    - {name: read_page, status: invalid}
    - {name: read_page, status: invalid}
  requests:
    2.tool.read_page.1: {target: "/%ED%99%98%EB%B6%88?page=2&region=eu%20west"}
    6.model.2: {contains: "only these hosts: example.com, *.example.org, xn--r8jz45g.example."}
