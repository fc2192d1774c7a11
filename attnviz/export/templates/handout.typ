// Four slides to a page, each beside its number and its narration. A long narration takes more room.
#let data = json(bytes(sys.inputs.data))
#let colour(role) = rgb(data.colours.at(role))
#let aside = text.with(size: 8pt, fill: colour("muted"))
#let (slide-width, words-width, gutter) = (110mm, 71mm, 5mm)

#set document(title: data.title, author: data.author, description: data.course, date: none)
#set text(font: data.fonts, size: 10pt, fill: colour("ink"), ligatures: false, features: (calt: 0))
#set text(..data.language)
#set page(
  paper: "a4",
  margin: (x: 12mm, top: 14mm, bottom: 16mm),
  footer: context aside(grid(
    columns: (1fr, auto), gutter: gutter,
    box(height: 1em, clip: true, outset: (top: 2pt), data.title),
    text(dir: ltr, counter(page).display("1 / 1", both: true)),
  )),
)
#show heading: none // a heading only makes a chapter's bookmark

#text(size: 20pt, weight: 700, data.title)
#if data.credits != "" { block(above: 4mm, text(size: 11pt, fill: colour("muted"), data.credits)) }

#for (number, slide) in data.slides.enumerate(start: 1) {
  let words = {
    block(below: 3mm)[#text(size: 12pt, weight: 700, str(number)) #h(2mm) #aside(slide.chapter)]
    slide.narration
  }
  let picture = box(
    stroke: 0.6pt + colour("faint"), outset: 0.6pt, // outside, or the slide would cover it
    image(slide.picture, width: slide-width, alt: slide.description),
  )
  // A slide stays whole with its narration, unless no page could hold that.
  context block(breakable: measure(words, width: words-width).height > 250mm, above: 5mm, {
    if slide.bookmark != none { heading(level: slide.bookmark.level, slide.bookmark.title) }
    grid(columns: (slide-width, words-width), gutter: gutter, picture, words)
  })
}
