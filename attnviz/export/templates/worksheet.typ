// A page a sheet. A line whose working is `none` is left for the student to fill in.
#let data = json(bytes(sys.inputs.data))
#let colour(role) = rgb(data.colours.at(role))

#set document(title: data.title, author: data.author, description: data.course, date: none)
#set page(paper: "a4", margin: (x: 18mm, y: 14mm))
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

#show table: set text(dir: ltr)
#let matrix(given, labels) = grid(
  columns: 2, column-gutter: 2mm, row-gutter: 2mm,
  [], align(center, styled(given.name)),
  grid(rows: 6.5mm, align: right + horizon, ..labels.map(label => box(clip: true, outset: 1mm, styled(label)))),
  table(
    columns: (9mm,) * given.rows.first().len(), rows: 6.5mm, align: center + horizon,
    stroke: 0.6pt + colour("rule"), fill: colour("panel"), ..given.rows.flatten(),
  ),
)

#let work(lines) = grid(
  columns: (auto, 1fr), column-gutter: 4mm, inset: (y: 1.85mm), align: (end, start),
  ..for (asked, working) in lines {
    let blank = grid.cell(stroke: (bottom: 0.5pt + colour("rule")), [])
    (styled(asked), if working == none { blank } else { text(dir: ltr, styled(working)) })
  },
)

#for sheet in data.sheets {
  pagebreak(weak: true)
  grid(
    columns: (1fr, auto), align: bottom,
    heading(outlined: false, data.title), text(size: 13pt, weight: 700, sheet.number),
  )
  grid(
    columns: (1fr, auto), align: bottom, text(fill: colour("muted"), data.lesson),
    if sheet.student != none [#sheet.student #box(width: 60mm, stroke: (bottom: 0.5pt))],
  )
  par(styled(sheet.task))
  align(center, grid(
    columns: 4, column-gutter: 8mm,
    ..sheet.given.enumerate().map(((i, given)) => matrix(given, if i == 0 { sheet.words } else { () })),
  ))
  for (number, step) in sheet.steps.enumerate(start: 1) {
    block(breakable: false, above: 4mm, {
      block(below: 1.6mm)[#text(weight: 700, str(number)) #h(2mm) #styled(step.task)]
      pad(left: 6mm, work(step.lines))
    })
  }
  if sheet.note != none { text(size: 8pt, fill: colour("muted"), sheet.note) }
}
