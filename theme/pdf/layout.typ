// Pages, headings, floats and code.
#import "style.typ": *
#import "front.typ": couverture, mentions, sommaire

#let parties = counter("parties")

// Quarto's book filter calls `part` and `appendices`. A part opens on the page of its first chapter,
// so that no page is left nearly blank.
#let ouvrir-partie(titre) = {
  pagebreak(weak: true)
  heading(level: 1, numbering: none, supplement: [Partie], titre)
}
#let part(titre) = {
  parties.step()
  context ouvrir-partie[Partie #parties.display("I") · #titre]
}
#let appendices(titre, hide-parent: false, corps) = {
  en-annexe.update(true)
  counter(heading).update(0)
  // The filter follows with an unnumbered heading of that title.
  show heading.where(level: 1, body: [#titre]): set heading(supplement: [Partie])
  pagebreak(weak: true)
  corps
}

#let par-chapitre(motif) = n => numbering(motif, n).replace(
  regex("\d+"),
  trouve => numero-du-chapitre(here()) + "." + trouve.text,
)
#let equation-numbering = par-chapitre("(1)")

#let titre-courant() = context {
  let ici = here().page()
  let chapitres = query(heading.where(level: 1))
  if chapitres.any(titre => titre.location().page() == ici) { return }
  let chapitre = chapitre-de(here())
  let lieu = chapitre.location()
  let nom = if chapitre.numbering != none [#nom-du-chapitre(lieu) #numero-du-chapitre(lieu) · ]
  let cote = if calc.even(ici) { left } else { right }
  align(cote, sans(size: 8pt, fill: gris)[#nom#chapitre.body])
}

#let folio() = context align(
  if calc.even(here().page()) { left } else { right },
  sans(size: 8.5pt, fill: gris, counter(page).display()),
)

#let titre-de-chapitre(it) = {
  if it.supplement == [Partie] {
    return block(width: 100%, inset: (bottom: 2.5mm), stroke: (bottom: 0.8pt + orange), below: 0pt, {
      sans(size: 11pt, weight: "bold", fill: orange, it.body)
    })
  }
  let precedents = query(heading.where(level: 1).before(it.location(), inclusive: false))
  if precedents == () or precedents.last().supplement != [Partie] { pagebreak(weak: true) }
  for sorte in ("quarto-float-fig", "quarto-float-tbl") { counter(figure.where(kind: sorte)).update(0) }
  counter(math.equation).update(0)
  counter(footnote).update(0)
  for sorte in ("Exercice", "Atelier") { counter(sorte).update(0) }
  block(inset: (top: 10mm), below: 9mm, {
    if it.numbering != none {
      let lieu = it.location()
      block(below: 5mm, sans(size: 12pt, fill: bleu)[#nom-du-chapitre(lieu) #numero-du-chapitre(lieu)])
    }
    set par(leading: 0.5em)
    sans(size: 24pt, weight: "bold", tracking: -0.015em, it.body)
  })
}

#let titre-de-section(taille, dessus, it) = block(above: dessus, below: 10pt, sticky: true, sans(size: taille, weight: "semibold", {
  if it.numbering != none and it.level == 2 { text(fill: bleu, counter(heading).display(it.numbering)) + h(0.7em) }
  it.body
}))

// Typst would number a reference from where it stands, and end a chapter's number with a dot.
#let renvoi(it) = {
  let cible = it.element
  if cible == none { return it }
  let lieu = cible.location()
  let suite = if cible.func() == heading {
    counter(heading).at(lieu).slice(1)
  } else if cible.func() == figure {
    cible.counter.at(lieu)
  } else {
    counter(math.equation).at(lieu)
  }
  let numero = (numero-du-chapitre(lieu), ..suite.map(str)).join(".")
  link(lieu, text(fill: bleu, if it.supplement in (auto, none, []) { numero } else [#it.supplement~#numero]))
}

#let legende(it) = block(width: 100%, sticky: it.position == top, inset: (x: 6mm), {
  set text(size: 9.5pt)
  set par(justify: false, leading: 0.55em)
  let nom = sans(size: 8pt, weight: "bold", fill: bleu)[#it.supplement #context numerotation(it.counter.display(it.numbering))]
  align(center, block(align(left)[#nom#h(0.45em) #it.body]))
})

// Keeps a short block on one page, and lets a long one run over.
#let entier-si-court(hauteur, corps, ..options) = context block(
  breakable: measure(corps, width: 150mm).height > hauteur,
  width: 100%,
  ..options,
  corps,
)

// 80 characters of 0.6 em fit in the text block, inside any box of the book.
#let bloc-de-code(it) = {
  set text(size: 8.2pt)
  set par(justify: false, leading: 0.55em)
  let habit = if it.lang == none { (stroke: (left: 1.5pt + filet), inset: (x: 7pt, y: 4pt)) } else {
    (fill: fond, radius: 2pt, inset: 7pt)
  }
  let secable = it.lines.len() > if it.lang == none { 20 } else { 12 }
  block(width: 100%, spacing: 7pt, breakable: secable, ..habit, align(left, it))
}

// Figures are drawn for a screen: reduced, their lettering is that of the captions.
#let reduite(it) = context box(width: calc.min(measure(it).width * 0.85, 150mm), it)

#let horizontalrule = align(center, line(length: 30%, stroke: filet))

#let livre(titre: none, sous-titre: none, corps) = {
  set document(title: [#titre (édition #LANGAGES.at(edition))], description: sous-titre, date: none)
  set page(
    paper: "a4",
    margin: (inside: 29mm, outside: 25mm, top: 24mm, bottom: 23mm),
    numbering: "1",
    header: titre-courant(),
    footer: folio(),
  )
  set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans"), size: 11pt, lang: "fr", fill: encre)
  set par(justify: true, leading: 0.62em, spacing: 1em)
  set smartquote(quotes: (single: ("’", "’")))
  set list(indent: 0.6em, marker: text(fill: bleu)[•])
  set enum(indent: 0.6em)
  show terms.item: it => block(breakable: false, below: 1em, {
    block(below: 0.55em, strong(it.term))
    pad(left: 1.2em, it.description)
  })
  show link: it => if type(it.dest) == str { text(fill: bleu, it) } else { it }
  show ref: renvoi
  // After a number, a raised digit would read as an exponent.
  set footnote(numbering: "a")
  set footnote.entry(indent: 0pt, separator: line(length: 25%, stroke: 0.5pt + filet))

  set heading(numbering: (..rangs) => numbering(if en-annexe.get() { "A.1" } else { "1.1" }, ..rangs))
  show heading: set par(justify: false)
  show heading: set text(hyphenate: false)
  show heading: titre-de-section.with(10.5pt, 16pt)
  show heading.where(level: 2): titre-de-section.with(13.5pt, 24pt)
  show heading.where(level: 1): titre-de-chapitre

  set raw(theme: "code.tmTheme")
  show raw: set text(font: ("Source Code Pro", "DejaVu Sans"), hyphenate: false)
  show raw.where(block: false): set text(size: 1.07em)
  show raw.where(block: true): bloc-de-code

  set figure(numbering: par-chapitre("1"), gap: 0.8em)
  show figure: set block(spacing: 1.6em)
  show figure.caption: legende
  show figure.where(kind: "quarto-float-tbl"): it => {
    set block(breakable: true)
    entier-si-court(110mm, it)
  }
  set table(inset: (x: 6pt, y: 4.5pt), stroke: (_, y) => (bottom: 0.4pt + filet, top: if y == 0 { 0.8pt + encre }))
  set table.hline(stroke: 0.5pt + encre)
  show table: set text(size: 9.5pt, number-width: "tabular")
  show table: set par(justify: false, leading: 0.5em)
  show table: it => align(center, block(spacing: 1.2em, { set align(left); it }))
  show table.cell.where(y: 0): set text(weight: "bold", hyphenate: false)

  couverture(titre, sous-titre)
  mentions(titre, sous-titre)
  sommaire()
  show image: reduite
  corps
}
