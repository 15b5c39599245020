// The look of the PDF, as a pandoc template.
#let east-asian = $if(east-asian)$true$else$false$endif$
#let accent = if east-asian { black } else { rgb("#1f4e79") }
// Quotation marks, dashes and dots are full-width if the Latin font leaves them to the next.
#let latin = (name: "Libertinus Serif") + if east-asian { (covers: "latin-in-cjk") }
#let signs = ("New Computer Modern Math", "DejaVu Sans Mono")
#let serif = (latin, "Noto Serif SC", ..signs)
#let bold-serif = (latin, "Noto Sans SC", ..signs) // the Chinese fonts have no bold
#let horizontalrule = line(length: 100%, stroke: 0.4pt + gray)

#set page(paper: "a4", margin: 2cm, numbering: "1 / 1")
#set document(title: [$title$])
#set text(font: serif, size: 10pt, lang: [$lang$].text, hyphenate: false)
#set par(justify: true, leading: 0.6em, spacing: 1.05em)
#set text(size: 10.5pt) if east-asian
#set par(leading: 0.85em, first-line-indent: (amount: 2em, all: true)) if east-asian
#show selector.or(list, enum, table, figure, outline): set par(first-line-indent: 0pt)
#set smartquote(enabled: false)
#show strong: set text(font: bold-serif)
// An outline stands in for the missing bold.
#show selector.or(strong, heading): it => {
  show regex("[\\p{Han}、。！-？]+"): han => context text(stroke: 0.022em + text.fill, han)
  it
}
#show quote: it => block(inset: (left: 8pt, y: 2pt), stroke: (left: 1.5pt + luma(200)), it.body)
#show link: set text(fill: accent)

// Lets a word that is too long for its line or column break anywhere.
#let breakable(word) = word.text.clusters().join(box())
#show regex("[!-~]{70,}"): breakable

#show heading: set text(font: bold-serif, fill: accent)
#show heading: set block(above: 1.2em, below: 0.65em)
#show heading: set block(above: 1.4em, below: 0.95em) if east-asian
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
  let room = (width: 100%, inset: (x: 6pt, y: 4.5pt), spacing: if east-asian { 9pt } else { 7pt })
  block(breakable: long, sticky: language == "python" and not long, ..room, ..look, {
    show raw: set block(spacing: 0.5em)
    for piece in pieces.pos() { raw(piece, block: true, lang: language) }
  })
}

// Captions arrive with their numbers, which are the same in every format.
#let gap = if east-asian { 0.7em } else { 0.5em } // Chinese characters are taller than capitals
#set figure(numbering: none, gap: gap)
#show figure: set block(spacing: 2 * gap)
#show figure.caption: set text(size: 9pt)
#show figure.caption: set par(justify: false, leading: 0.6em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.where(kind: table): it => block(spacing: 2.4 * gap, layout(room => {
  // A short table stays in one piece. A long one runs on, and repeats its header.
  let long = measure(it.body, width: room.width).height > 7cm
  block(width: 100%, breakable: long, {
    block(width: 100%, sticky: true, below: gap, it.caption)
    block(width: 100%, breakable: long, above: gap, it.body)
  })
}))
#show figure.where(kind: table): set block(breakable: true)
#set table(inset: (x: 6pt, y: if east-asian { 4pt } else { 3pt }), stroke: (_, y) => (
  top: if y == 0 { 0.7pt } else { 0.3pt + luma(215) },
  bottom: 0.7pt,
))
#set table.hline(stroke: 0.5pt)
#show table: set text(size: 8.5pt)
#show table: set par(justify: false, leading: 0.6em)
#show table: it => {
  show regex("[^\\s\\p{Han}]{19,}"): breakable
  it
}

#let front(title) = if east-asian {
  block(width: 100%, above: 3em, below: 1.5em, sticky: true, align(center, text(15pt, strong(title))))
} else {
  block(above: 1.4em, sticky: true, text(12pt, accent, strong(title)))
}

#let cover(title, ..cells) = {
  set par(justify: false, first-line-indent: 0pt)
  page(numbering: none, align(center, {
    v(2fr)
    text(size: 36pt, strong(title))
    v(2fr)
    set text(size: 15pt)
    show grid.cell.where(x: 0): strong
    grid(
      columns: (auto, 9cm), align: (right, center), gutter: 1.1em, inset: (y: 0.45em),
      stroke: (x, _) => if x == 1 { (bottom: 0.6pt) }, ..cells,
    )
    v(3fr)
  }))
  counter(page).update(1)
}

#let title-block(title, ..byline) = {
  set align(center)
  set par(justify: false)
  block(below: 1.2em, text(font: bold-serif, size: 20pt, weight: "bold", fill: accent, title))
  text(size: 11pt, byline.pos().join(linebreak()))
  line(length: 100%, stroke: 0.7pt + accent)
}

// Stays on the page of what follows it.
#let lead-in(body) = block(width: 100%, sticky: true, body + parbreak())

#let own(body) = block(
  width: 100%,
  inset: (left: 8pt, y: 2pt),
  stroke: (left: 2pt + rgb("#b35900")),
  body,
)

#let contents = {
  show outline.entry.where(level: 1): strong
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  v(0.4em)
  outline(title: none, depth: 2, indent: 1.2em)
}

$if(east-asian)$
#cover([$cover-title$], $for(cover)$[$it.label$], [$it.value$], $endfor$)
$else$
#title-block([$title$], $for(author)$[$author$], $endfor$)
$endif$
$if(summary)$
#front[$summary-title$]
$summary$
$endif$
$if(contents)$
#front[$contents-title$]
$contents$
#if east-asian { pagebreak() }
$endif$

$body$
