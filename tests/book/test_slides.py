"""The decks: what they take from a chapter, and how each slide looks in a browser."""

import pytest
from bs4 import BeautifulSoup
from pages import CHAPTERS, SITE, open_page
from playwright.sync_api import expect

from book._ext.bookext.slides import split_blocks, split_listing

#: In pixels of a slide that is 1280 by 720.
MIN_FONT_SIZE = 18
MIN_FIGURE_HEIGHT = 350
FIND_LAYOUT_FAULTS = """([minFontSize, minFigureHeight]) => {
    for (const section of document.querySelectorAll('.slides section')) {
        section.style.setProperty('display', 'block', 'important');
    }
    return [...document.querySelectorAll('.slide > .content')].flatMap(content => {
        const frame = content.getBoundingClientRect(), scale = frame.width / 1280;
        const parts = 'h1, h2, p, li, pre, table, div.math, mjx-math, .eqno, figcaption, img';
        return [...content.querySelectorAll(parts)].flatMap(part => {
            const box = part.getBoundingClientRect();
            const size = parseFloat(getComputedStyle(part).fontSize);
            const margins = [box.left - frame.left, frame.right - box.right,
                             box.top - frame.top, frame.bottom - box.bottom];
            const fault = !box.height ? ''
                : Math.min(...margins) < 15 * scale ? 'overflows'
                : part.matches('img') ? (box.height < minFigureHeight * scale ? 'is small' : '')
                : size < minFontSize ? `has font size ${size}` : '';
            const title = content.querySelector('h1, h2').textContent;
            return fault ? [`${title}: ${part.localName} ${fault}`] : [];
        });
    });
}"""


def parse_tags(html):
    return BeautifulSoup(html, "html.parser").find_all(recursive=False)


def find_layout_faults(page):
    return page.evaluate(FIND_LAYOUT_FAULTS, [MIN_FONT_SIZE, MIN_FIGURE_HEIGHT])


def test_a_formula_stays_with_its_paragraph_and_list_items_keep_their_numbers():
    html = '<p>a</p><div class="math">x</div><ol><li>b</li><li>c</li></ol>'
    assert split_blocks(parse_tags(html)) == [
        '<p>a</p><div class="math">x</div>',
        '<ol start="1"><li>b</li></ol>',
        '<ol start="2"><li>c</li></ol>',
    ]


@pytest.mark.parametrize(("line_count", "expected"), [(24, [24]), (26, [13, 13]), (60, [20] * 3)])
def test_a_long_listing_is_split_evenly(line_count, expected):
    lines = [f"x{index} = 1" for index in range(line_count)]
    (listing,) = parse_tags("<pre>" + "".join(f"<b>{line}</b>\n" for line in lines) + "</pre>")
    parts = [parse_tags(part)[0].text.splitlines() for part in split_listing(listing)]
    assert list(map(len, parts)) == expected
    assert [line for part in parts for line in part] == lines


def test_a_long_listing_is_split_between_definitions():
    expected = ["# mlcore.f" + "\nx" * 3, "# mlcore.g" + "\ny" * 22]
    (listing,) = parse_tags("<pre>" + "\n\n\n".join(expected) + "\n</pre>")
    assert [parse_tags(part)[0].text for part in split_listing(listing)] == expected


@pytest.mark.site
@pytest.mark.parametrize("chapter", [path.stem for path in CHAPTERS])
def test_deck_is_complete_and_every_slide_fits(page, chapter):
    html = (SITE / f"book/{chapter}.html").read_text("utf-8")
    assert f'href="../slides/{chapter}.html"' in html
    body = html.partition('<section id="exercises">')[0]
    open_page(page, (SITE / f"slides/{chapter}.html").as_uri())
    expected_counts = {
        ".figure": body.count('<figure class="mlcore-figure'),
        '.listing [id^="listing-"]': body.count('<span id="listing-'),
        '[id^="equation-eq-"]': body.count(' id="equation-eq-'),
        ".statement[id]": body.count('<span class="caption-number">'),
        ".proof-start": body.count('class="proof argument'),
        ".math:not(:has(mjx-container))": 0,
        "[data-mjx-error]": 0,
    }
    count_elements = """selectors => Object.fromEntries(selectors.map(
        selector => [selector, document.querySelectorAll(`.slides ${selector}`).length]))"""
    counts = page.evaluate(count_elements, [*expected_counts, ".question p", ".summary li"])
    assert counts.pop(".question p")
    assert counts.pop(".summary li")
    assert (counts, find_layout_faults(page)) == (expected_counts, [])
    assert page.evaluate("""() => [...document.querySelectorAll('.slides a[href^="#/"]')]
        .every(link => document.getElementById(link.hash.slice(2))?.matches('.slide'))""")
    assert page.problems == []


@pytest.mark.site
def test_presenting_a_deck(page, site):
    open_page(page, f"{site}/slides/16-expectation-maximization.html#/thm-em-monotone")
    heading = page.locator("section.slide.present h2")
    expect(heading).to_contain_text("Theorem 16.2")
    page.keyboard.press("ArrowDown")
    expect(heading).to_contain_text("Proof of Theorem 16.2")
    step = page.locator("section.slide.present .fragment").first
    expect(step).to_be_hidden()
    page.keyboard.press("ArrowDown")
    expect(step).to_be_visible()

    show_slide = """element => {
        const { h, v } = Reveal.getIndices(element.closest('.slide'));
        Reveal.slide(h, v ?? 0, 99);
    }"""
    link = page.locator('.slide a[href^="#/"]').first
    link.evaluate(show_slide)
    link.click()
    expect(page.locator("section.slide.present")).to_have_id(link.get_attribute("href")[2:])

    slider = page.locator("input[type=range]").first
    slider.evaluate(show_slide)
    frame = page.locator("section.slide.present img:visible")
    first_source = frame.get_attribute("src")
    slider.click(position={"x": 2, "y": 5})
    expect(frame).not_to_have_attribute("src", first_source)
    index = page.evaluate("Reveal.getIndices().h")
    page.keyboard.press("ArrowRight")
    assert page.evaluate("Reveal.getIndices().h") == index + 1
    assert page.problems == []

    page.locator("section.slide.summary .block").first.evaluate("b => b.style.paddingTop = '700px'")
    page.locator("section.slide.question p").first.evaluate("p => p.style.fontSize = '12px'")
    faults = " ".join(find_layout_faults(page))
    assert "overflows" in faults
    assert "has font size 12" in faults
