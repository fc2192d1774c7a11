// A page a slide. The drawing has its letters as outlines, so unseen text is laid over them.
#let data = json(bytes(sys.inputs.data))
#let px = 0.5pt

#set document(title: data.title, author: data.author, description: data.course, date: none)
#set page(margin: 0pt, fill: none)
#set text(font: data.fonts, weight: 500, ligatures: false, features: (calt: 0))
#set text(fill: rgb(0, 0, 0, 0), top-edge: "cap-height", bottom-edge: "baseline")
#set text(..data.language, dir: ltr) // each text is placed from the left
#set par(leading: 0.573em)
#show heading: none

#let unseen(writing) = context {
  let (left, top, width, height) = writing.area.map(length => length * px)
  let words = text(size: writing.size * px, writing.text)
  let natural = measure(words).width
  let wraps = height > 1.7 * writing.size * px
  place(dx: left, dy: top, if wraps {
    block(width: width * 1.03, align(center, words))
  } else if natural > 0pt {
    scale(x: width / natural * 100%, origin: start, box(width: natural + 1pt, words))
  })
}

#for slide in data.pages {
  let (left, top, width, height) = slide.area.map(length => length * px)
  page(width: width, height: height, {
    if slide.bookmark != none { heading(level: slide.bookmark.level, slide.bookmark.title) }
    place(image(slide.picture, width: 100%, height: 100%, alt: slide.description))
    place(dx: -left, dy: -top, box(width: 1920 * px, slide.writing.map(unseen).join()))
  })
}
