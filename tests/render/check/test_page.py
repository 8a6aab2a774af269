from html.parser import HTMLParser

import pytest

from exactropy.render.check.page import html_report


class Page(HTMLParser):
    def __init__(self, results):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html_report(results))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_each_step_is_typeset_and_marked_and_each_problem_linked(checked):
    page = Page(checked("$a = b$ and $$c = \\frac12 = c$$", "proved", "refuted", "unknown"))
    marked = {a["id"]: a["class"].split()[-1] for _, a in page.tags if "id" in a}
    assert marked == {"step-1": "proved", "step-2": "refuted", "step-3": "unknown"}
    assert [a["href"] for _, a in page.tags if "href" in a] == ["#step-2"]
    assert "mfrac" in dict(page.tags)


@pytest.mark.parametrize(
    "side",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&#60;img src=x onerror=alert(1)&#62;} \oops",
        r"\href{https://example.org}{x}",
        r"\style{background:url(https://example.org)}{x}",
        r'\hspace{1em" onclick="alert(1)} \oops',
        r"\frac{<script>",
    ],
)
def test_a_document_cannot_put_scripts_or_links_in_the_page(checked, side):
    page = Page(checked(rf"\[a = {{{side}}}\] <img src=x>", "unknown", name="<img>.tex"))
    assert not {"script", "img", "a", "link"} & set(dict(page.tags))
    assert not {"href", "src", "style", "onclick"} & {name for _, a in page.tags for name in a}
    assert "<img src=x>" in page.text
