// Typeset a deck's topics, divide them into slides that fit, and start reveal.js.
const SLIDE = { width: 1280, height: 720, contentWidth: 1180, contentHeight: 660 };
// A statement stays on one slide if it fits at this scale. A single block shrinks as far as it must.
const MIN_STATEMENT_SCALE = 0.8;

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const getHeight = (...elements) => elements.reduce((sum, e) => sum + e.getBoundingClientRect().height, 0);

// Reduce the font size of some blocks until they fit in a height, and say whether they then do.
function shrinkToFit(blocks, height, minScale) {
  for (let scale = 1; getHeight(...blocks) > height; ) {
    scale -= 0.04;
    for (const block of blocks) block.style.fontSize = scale < minScale ? "" : `${scale}em`;
    if (scale < minScale) return false;
  }
  return true;
}

function shrinkWideElements(root) {
  const getWidth = (element) => element.matches("table") ? element.offsetWidth
    : [...element.querySelectorAll("mjx-math, .eqno")].reduce((sum, part) => sum + part.offsetWidth + 24, 0);
  const elements = [...root.querySelectorAll(".block :is(div.math, table)")];
  const scales = elements.map((element) => element.parentElement.clientWidth / getWidth(element));
  elements.forEach((element, i) => scales[i] < 1 && (element.style.fontSize = `${scales[i]}em`));
}

// Group blocks into as few slides as possible, of about equal height.
function paginate(blocks, height) {
  for (const block of blocks) shrinkToFit([block], height, 0.3);
  const heights = blocks.map((block) => getHeight(block));
  function fillSlides(limit) {
    const groups = [];
    let used = Infinity;
    blocks.forEach((block, i) => {
      if (used + heights[i] > limit) {
        groups.push([]);
        used = 0;
      }
      groups.at(-1).push(block);
      used += heights[i];
    });
    return groups;
  }
  const slideCount = fillSlides(height).length;
  let limit = height;
  while (limit > height / 2 && fillSlides(limit - 10).length === slideCount) limit -= 10;
  return fillSlides(limit);
}

// Return a topic's slides, as descriptions. Moving elements only later keeps layout passes few.
function planSlides(topic) {
  const { kind } = topic.dataset;
  const header = topic.querySelector("header");
  const height = SLIDE.contentHeight - getHeight(header);
  const blocks = [...topic.querySelectorAll(".block:not(.step)")];
  let groups;
  if (kind === "figure" || kind === "listing") groups = blocks.map((block) => [block]);
  else if (shrinkToFit(blocks, height, kind === "statement" ? MIN_STATEMENT_SCALE : 0.9)) groups = [blocks];
  else groups = paginate(blocks, height);
  return { topic, header, groups, stepGroups: paginate([...topic.querySelectorAll(".step")], height) };
}

function createSlide(kind, header, blocks, suffix) {
  const copy = header.cloneNode(true);
  copy.querySelector("h2").append(suffix);
  return createElement("section", `slide ${kind}`, createElement("div", "content", copy, ...blocks));
}

// A statement and its proof are one vertical stack, and any other slide stands alone.
function createSlides({ topic, header, groups, stepGroups }) {
  const { kind, anchor } = topic.dataset;
  const formatCount = (i, all) => (all.length > 1 ? ` (${i + 1}/${all.length})` : "");
  const slides = groups.map((blocks, i) => createSlide(kind, header, blocks, formatCount(i, groups)));
  if (kind !== "statement") return slides;
  if (header.querySelector(".caption-number")) slides[0].id = anchor;
  const proofHeader = header.cloneNode(true);
  const name = header.querySelector(".caption-number")?.cloneNode(true);
  if (name) proofHeader.querySelector("h2").replaceChildren("Proof of ", name);
  else proofHeader.querySelector("h2").prepend("Proof: ");
  stepGroups.forEach((steps, i) => {
    for (const step of steps.slice(1)) step.classList.add("fragment");
    slides.push(createSlide("proof", proofHeader, steps, formatCount(i, stepGroups)));
  });
  return slides.length > 1 ? [createElement("section", "", ...slides)] : slides;
}

// A reference to a statement or an equation of this deck leads to its slide, and others to the book.
function linkWithinDeck(pageUrl) {
  for (const link of document.querySelectorAll(`.block a[href^="${pageUrl}#"]`)) {
    const target = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    if (target?.matches(".slide, div.math")) link.href = `#/${target.closest(".slide").id ||= `slide-${target.id}`}`;
  }
}

// A deck is typeset whole before it opens, so omit the hidden MathML copy, which the chapter has.
MathJax.options.menuOptions.settings.assistiveMml = false;

book.ready = (async () => {
  const topics = document.getElementById("topics");
  await book.typeset(topics);
  await document.fonts.ready;
  shrinkWideElements(topics);
  const plans = [...topics.children].map(planSlides);
  document.querySelector(".slides").append(...plans.flatMap(createSlides));
  topics.remove();
  linkWithinDeck(topics.dataset.page);
  for (const slider of document.querySelectorAll("input[type=range]")) {
    slider.dataset.preventSwipe = "";
    // reveal.js ignores the keyboard, and so a remote control, while an input has the focus.
    slider.addEventListener("pointerup", () => slider.blur());
  }
  await Reveal.initialize({
    width: SLIDE.width, height: SLIDE.height, margin: 0.02, center: false, maxScale: 4,
    history: true, slideNumber: "h.v", transition: "none", scrollActivationWidth: null,
    controlsLayout: "edges", pdfSeparateFragments: false,
  });
})();
