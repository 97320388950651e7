// The cover, its back and the contents.
#import "style.typ": *

#let couverture(titre, sous-titre) = page(margin: 0pt, header: none, footer: none, fill: rgb("#fbfaf7"), {
  set par(justify: false, leading: 0.45em)
  set text(hyphenate: false)
  place(top + left, dx: 25mm, dy: 42mm, block(width: 135mm, {
    sans(size: 40pt, weight: "bold", tracking: -0.02em, titre)
    v(2mm)
    line(length: 22mm, stroke: 2.5pt + rgb("#d55e00"))
    v(2mm)
    block(width: 120mm, text(size: 18pt, fill: gris, sous-titre))
    v(6mm)
    sans(size: 16pt, weight: "bold", fill: bleu, nom-de-l-edition)
  }))
  place(bottom, dy: -22mm, image(
    "/theme/vendor/couverture.svg",
    width: 100%,
    alt: "Des ronds et des triangles, séparés par une frontière en escalier.",
  ))
})

#let mentions(titre, sous-titre) = page(header: none, footer: none, align(bottom, {
  set text(size: 9.5pt)
  set par(justify: false)
  [
    #strong(titre) \
    #sous-titre \
    #nom-de-l-edition

    Les résultats et les figures de ce livre sont calculés par son code, à chaque fabrication.
    Cette édition donne le code et les nombres de #LANGAGES.at(edition) ; une autre donne ceux de
    #LANGAGES.at(if edition == "r" { "python" } else { "r" }). La version en ligne montre l’origine des nombres, et propose des figures interactives
    et le code à emporter.

    Le texte et les figures sont sous licence Creative Commons Attribution 4.0 (CC~BY~4.0).
    Le code est sous licence MIT. Les jeux de données gardent leurs propres conditions d’utilisation.

    Composé avec Quarto et Typst, en Libertinus Serif, Open Sans et Source Code Pro.
  ]
}))

#let sommaire() = {
  show outline.entry: it => {
    let titre = it.element
    let ligne(contenu) = link(titre.location(), contenu)
    let numero = box(width: 9mm, it.prefix())
    if titre.supplement == [Partie] {
      block(above: 1.6em, below: 0pt, sticky: true, ligne(etiquette(orange, titre.body)))
    } else if it.level == 1 {
      let a-des-sections = titre.numbering != none and not en-annexe.at(titre.location())
      block(above: 1em, below: 0.6em, sticky: a-des-sections, ligne(
        sans(size: 9.5pt, weight: "semibold")[#numero#it.body()#h(1fr)#it.page()],
      ))
    } else if titre.numbering != none and not en-annexe.at(titre.location()) {
      let points = box(width: 1fr, inset: (x: 0.5em), text(fill: filet.darken(25%), repeat(gap: 0.3em)[.]))
      block(spacing: 0.45em, inset: (left: 9mm), ligne[#text(fill: gris, numero)#it.body()#points#it.page()])
    }
  }
  heading(numbering: none, outlined: false, bookmarked: true)[Table des matières]
  set text(size: 10pt)
  outline(title: none, depth: 2)
}
