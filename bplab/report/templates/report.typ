// The look of the PDF, as a pandoc template.
#let accent = rgb("#1f4e79")
#let signs = ("New Computer Modern Math", "DejaVu Sans Mono")
#let serif = ("Libertinus Serif", "Noto Serif SC", ..signs)
#let bold-serif = ("Libertinus Serif", "Noto Sans SC", ..signs) // the Chinese fonts have no bold
#let horizontalrule = line(length: 100%, stroke: 0.4pt + gray)

#set page(paper: "a4", margin: 2cm, numbering: "1 / 1")
#set text(font: serif, size: 10pt, lang: [$lang$].text)
#set par(justify: true, leading: 0.6em, spacing: 1.05em)
#set smartquote(enabled: false)
#show strong: set text(font: bold-serif)
#show quote: it => block(inset: (left: 8pt, y: 2pt), stroke: (left: 1.5pt + luma(200)), it.body)
#show link: set text(fill: accent)

// Lets a word that is too long for its line or column break anywhere.
#let breakable(word) = word.text.clusters().join(box())
#show regex("[!-~]{70,}"): breakable

#show heading: set text(font: bold-serif, fill: accent)
#show heading: set block(above: 1.2em, below: 0.65em)
#show heading.where(level: 1): set text(size: 15pt)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 3): set text(size: 10.5pt, fill: black)

// MathJax's drawing in a box of so many ems. The margin keeps the ink that lies outside the box.
#let drawing(svg, tex, width, height) = context {
  let margin = 5
  let size(w, h) = "width='" + str(16 * w) + "' height='" + str(16 * h) + "'"
  let (outer-width, outer-height) = (width + 2 * margin, height + 2 * margin)
  let framed = (
    "<svg xmlns='http://www.w3.org/2000/svg'", size(outer-width, outer-height),
    "color='" + text.fill.to-hex() + "'><svg overflow='visible'", size(width, height),
    "x='" + str(16 * margin) + "' y='" + str(16 * margin) + "'>", svg, "</svg></svg>",
  ).join(" ")
  let picture = image(bytes(framed), width: outer-width * 1em, height: outer-height * 1em, alt: tex)
  box(width: width * 1em, height: height * 1em, place(center + horizon, box(
    width: outer-width * 1em, height: outer-height * 1em, picture,
  )))
}

// A drawing has no letters, so unseen ones lie under it, for searching and copying.
#let searchable(signs, width, depth) = place(left + bottom, dy: -depth * 1em, box(width: 100em, text(
  fill: luma(0, 0%), size: calc.min(1, width / calc.max(1, signs.clusters().len())) * 1em, signs,
)))

#let inline-formula(svg, tex, signs, width, height, depth) = {
  // It is at least as high as a capital, and may reach into the gap between two lines.
  let above = calc.min(0.3, height - depth - 0.66)
  let below = calc.min(0.35, depth)
  box(baseline: (depth - below) * 1em, inset: (top: -above * 1em, bottom: -below * 1em), {
    searchable(signs, calc.min(width, 40), depth)
    layout(room => {
      let fit = calc.min(1, room.width / (width * text.size))
      set text(size: fit * 1em)
      pad(
        x: 0pt, // a quotation sets its own
        top: (1 / fit - 1) * (height - depth) * 1em,
        bottom: (1 / fit - 1) * depth * 1em,
        drawing(svg, tex, width, height),
      )
    })
  })
}

#let displayed-formula(svg, tex, signs, width, height, fills-line) = block(
  width: 100%, above: 0.9em, below: 0.9em, breakable: false,
  layout(room => {
    let line = room.width / text.size
    let width = if fills-line { calc.max(width, line) } else { width }
    set text(size: calc.min(1, line / width, 24cm / (height * text.size)) * 1em)
    align(center, box(searchable(signs, width, height / 2) + drawing(svg, tex, width, height)))
  }),
)

#show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans SC"))
#show raw.where(block: true): set text(size: 7.5pt)
#show raw.where(block: true): set par(justify: false, leading: 0.5em)
#let listing(language, ..pieces) = {
  let first = pieces.at(0)
  let long = pieces.pos().len() > 1 or first.split("\n").len() > 15 or first.len() > 1500
  let look = if language == "output" { (stroke: (left: 1pt + luma(200))) } else { (fill: luma(245)) }
  block(width: 100%, inset: (x: 6pt, y: 4.5pt), above: 7pt, below: 7pt, breakable: long, ..look, {
    show raw: set block(spacing: 0.5em)
    for piece in pieces.pos() { raw(piece, block: true, lang: language) }
  })
}

// Captions arrive with their numbers, which are the same in every format.
#set figure(numbering: none, gap: 0.5em)
#show figure: set block(above: 1em, below: 1em)
#show figure.caption: set text(size: 9pt)
#show figure.caption: set par(justify: false)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.where(kind: table): it => block(above: 1.2em, below: 1.2em, layout(room => {
  // A short table stays in one piece. A long one runs on, and repeats its header.
  let long = measure(it.body, width: room.width).height > 7cm
  block(width: 100%, breakable: long, {
    block(width: 100%, sticky: true, below: 0.5em, it.caption)
    block(width: 100%, breakable: long, above: 0.5em, it.body)
  })
}))
#show figure.where(kind: table): set block(breakable: true)
#set table(inset: (x: 4pt, y: 3pt), stroke: (_, y) => (
  top: if y == 0 { 0.7pt } else { 0.3pt + luma(215) },
  bottom: 0.7pt,
))
#set table.hline(stroke: 0.5pt)
#show table: set text(size: 8.5pt)
#show table: set par(justify: false)
#show table: it => {
  show regex("[^\\s\\p{Han}]{19,}"): breakable
  it
}

#let front(title) = block(
  above: 1.4em,
  sticky: true,
  text(size: 12pt, weight: "bold", fill: accent, title),
)

#let title-block(title, ..byline) = {
  set document(title: title)
  set align(center)
  set par(justify: false)
  block(below: 1.2em, text(font: bold-serif, size: 20pt, weight: "bold", fill: accent, title))
  text(size: 11pt, byline.pos().join(linebreak()))
  line(length: 100%, stroke: 0.7pt + accent)
}

#let own(body) = block(
  width: 100%,
  inset: (left: 8pt, y: 2pt),
  stroke: (left: 2pt + rgb("#b35900")),
  body,
)

#let contents = {
  show outline.entry.where(level: 1): set text(font: bold-serif, weight: "bold")
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  v(0.4em)
  outline(title: none, depth: 2, indent: 1.2em)
}

#title-block([$title$], $for(author)$[$author$], $endfor$)
$if(summary)$
#front[$summary-title$]
$summary$
$endif$
$if(contents)$
#front[$contents-title$]
$contents$
$endif$

$body$
