// The look of the PDF. The report's text follows this file.
#let accent = rgb("#1f4e79")
#let signs = ("New Computer Modern Math", "DejaVu Sans Mono")
#let serif = ("Libertinus Serif", "Noto Serif SC", ..signs)
#let bold-serif = ("Libertinus Serif", "Noto Sans SC", ..signs) // the Chinese fonts have no bold
#let horizontalrule = line(length: 100%, stroke: 0.4pt + gray)

#set page(paper: "a4", margin: 2cm, numbering: "1 / 1")
#set text(font: serif, size: 10pt)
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

#show math.equation: set text(font: ("New Computer Modern Math", "Noto Serif SC"))
#show math.equation.where(block: true): it => block(above: 0.9em, below: 0.9em, layout(room => {
  // A formula that is wider than the page shrinks.
  let width = measure(it).width
  if width <= room.width { return it }
  scale(room.width / width * 100%, reflow: true, box(width: width, it))
}))
#show math.equation: it => {
  show "|": math.class.with("normal") // as in LaTeX, |x| has no gaps
  it
}

#show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans SC"))
#show raw.where(block: true): it => {
  set text(size: 7.5pt)
  set par(justify: false, leading: 0.5em)
  let look = if it.lang == "output" { (stroke: (left: 1pt + luma(200))) } else { (fill: luma(245)) }
  set block(breakable: it.lines.len() > 15 or it.text.len() > 1500) // one line can fill pages
  block(width: 100%, inset: (x: 6pt, y: 4.5pt), above: 7pt, below: 7pt, ..look, it)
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

#let summary(body) = front[Summary] + body

#let contents = {
  show outline.entry.where(level: 1): set text(font: bold-serif, weight: "bold")
  show outline.entry.where(level: 1): set outline.entry(fill: none)
  front[Contents]
  v(0.4em)
  outline(title: none, depth: 2, indent: 1.2em)
}

