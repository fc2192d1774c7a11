// Each sheet starts a page. On a blank one the working is only measured, to leave room for it.
#let data = json(bytes(sys.inputs.data))
#let colour(role) = rgb(data.colours.at(role))

#set document(title: data.title, author: data.author, description: data.course, date: none)
#set page(paper: "a4", margin: (x: 18mm, y: 14mm), footer-descent: 12%)
#set text(font: data.fonts, size: 9.5pt, fill: colour("ink"), ligatures: false, features: (calt: 0))
#set text(..data.language)
#set sub(typographic: false, size: 0.75em, baseline: 0.2em)
#set super(typographic: false, size: 0.75em)
#show heading: set text(size: 17pt)

#let styled(spans) = for span in spans {
  set text(weight: if span.bold { 700 } else { 400 })
  set text(fill: colour(span.role)) if span.role != none
  (base: it => it, sub: sub, super: super).at(span.level)(
    // The source is ours, made from the LaTeX with each character escaped.
    if span.typst == "" { span.text } else { eval(span.typst, mode: "math") },
  )
}

// A very long word is squeezed, so that the tables stay side by side. It needs a context.
#let narrowed(body, most) = {
  let width = measure(body).width
  let squeeze = scale.with(x: most / calc.max(width, most) * 100%, reflow: true)
  if width <= most { body } else { squeeze(box(width: width + 1pt, body)) }
}

#show table: set text(dir: ltr)
#let matrix(given) = context {
  let widest = calc.max(..given.rows.flatten().map(cell => measure(cell).width))
  let word(spans) = box(clip: true, outset: 1mm, narrowed(styled(spans), 45mm))
  box(baseline: 100%, inset: (x: 3mm), grid(
    columns: 2, column-gutter: 2mm, row-gutter: 2mm,
    [], align(center, box(height: 0.75em, styled(given.name))),
    grid(rows: 6.5mm, align: right + horizon, ..given.words.map(word)),
    table(
      columns: (calc.max(9mm, widest + 3mm),) * given.rows.first().len(), rows: 6.5mm, inset: 0pt,
      align: center + horizon, stroke: 0.6pt + colour("rule"), fill: colour("panel"),
      ..given.rows.flatten(),
    ),
  ))
}

// Short lines stand side by side, in as few rows as leave each of them unbroken.
#let work(step, most-columns) = layout(page => {
  let (gap, between) = (4mm, 7mm)
  let lines = step.lines.map(((asked, it)) => (styled(asked), text(dir: ltr, styled(it))))
  let widest(side) = calc.max(..lines.map(line => measure(line.at(side)).width))
  let needed = widest(0) + gap + widest(1) + between
  let fitting = calc.clamp(calc.floor((page.width + between) / needed), 1, most-columns)
  let count = calc.ceil(lines.len() / calc.ceil(lines.len() / fitting))
  let rule = grid.cell(stroke: (bottom: 0.5pt + colour("rule")), [])
  grid(
    columns: (auto, 1fr) * count, column-gutter: (gap, between) * count,
    inset: (y: 1.85mm), align: (end, start),
    ..for (asked, working) in lines { (asked, if data.blank { rule } else { working }) },
  )
})

#let exercise(it) = {
  block(breakable: false, sticky: true, width: 100%, {
    if it.title != none { block(below: 2.5mm, text(size: 12pt, styled(it.title))) }
    par(styled(it.task))
    align(center, par(leading: 3mm, it.given.map(matrix).join(h(2mm, weak: true))))
  })
  for (number, step) in it.steps.enumerate(start: 1) {
    block(breakable: false, above: 4mm, {
      block(below: 1.6mm)[#text(weight: 700, str(number)) #h(2mm) #styled(step.task)]
      pad(left: 6mm, work(step, if it.title == none { 1 } else { 3 }))
    })
  }
}

// The working stays on the page of its tables, if any page could hold both.
#let kept-together(body) = context {
  let is-long = measure(body, width: 174mm).height > 240mm
  block(breakable: is-long, above: 6mm, width: 100%, body)
}

#let aside = text.with(size: 8pt, fill: colour("muted"))

#let sheet-pages(sheet) = {
  let is-further = sheet.preface != none
  block(sticky: true, {
    grid(
      columns: (1fr, auto), align: bottom,
      heading(outlined: false, data.title), text(size: 13pt, weight: 700, sheet.name),
    )
    grid(
      columns: (1fr, auto), align: bottom, text(fill: colour("muted"), data.lesson),
      if data.student != none [#data.student #box(width: 60mm, stroke: (bottom: 0.5pt))],
    )
    if is-further { par(styled(sheet.preface)) }
  })
  for it in sheet.exercises { if is-further { kept-together(exercise(it)) } else { exercise(it) } }
}

// A booklet is one student's pages. Its footer names it and counts them, as in "Sheet 3 · 2 / 4".
#for (index, booklet) in data.booklets.enumerate() {
  let (first, last) = (label("first-" + str(index)), label("last-" + str(index)))
  set page(footer: context {
    let count(place) = place.page() - locate(first).page() + 1
    let (number, total) = (count(here()), count(locate(last)))
    let pages = box(text(dir: ltr)[#number / #total])
    aside(grid(columns: (1fr, auto), gutter: 4mm, data.note, [#booklet.first().name · #pages]))
  })
  [#metadata(none)#first]
  booklet.map(sheet-pages).join(pagebreak())
  [#metadata(none)#last]
}
