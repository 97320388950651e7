// The course's blocks, called by theme/filters/pdf.lua.
#import "style.typ": *
#import "layout.typ": entier-si-court, ouvrir-partie

#let entete(couleur, nom, titre, a-droite: none) = block(sticky: true, below: 0.8em, {
  set par(justify: false)
  etiquette(couleur, nom)
  h(0.8em)
  sans(size: 9.5pt, weight: "semibold", titre)
  if a-droite != none { h(1fr) + box(sans(size: 8pt, fill: gris, a-droite)) }
})

#let encadre(couleur, corps) = entier-si-court(
  60mm,
  corps,
  spacing: 1.4em,
  inset: (x: 9pt, y: 9pt),
  fill: couleur.lighten(95%),
  stroke: (left: 2pt + couleur),
)

#let objectifs(duree, corps) = encadre(bleu, entete(bleu, "Objectifs", none, a-droite: numerotation(duree)) + corps)
#let piege(nom, titre, corps) = encadre(orange, entete(orange, nom, titre) + corps)
#let remarque(nom, titre, corps) = encadre(gris, entete(gris, nom, titre) + corps)

#let seulement(langage, corps) = if langage == edition { corps }

// An edition holds its own language's tab, with no label. Any other tab is in both, under its name.
#let langage(nom, corps) = if lower(nom) in LANGAGES { seulement(lower(nom), corps) } else {
  block(sticky: true, above: 1.1em, below: 4pt, sans(size: 8pt, weight: "bold", fill: gris, nom))
  corps
}

#let formule(mots, corps) = {
  set math.equation(alt: mots)
  corps
}

// A term whose entry is missing is reported by the gate, as a dead link of the site.
#let terme(id, mots) = context {
  if query(label(id)) == () { strong(mots) } else { link(label(id), strong(mots)) }
}

#let ancre(id) = [#metadata(none)#label(id)]
#let lieu-de(id) = query(label(id)).first().location()
#let vers(id, mots) = context link(label(id), text(fill: bleu)[#mots page~#counter(page).at(label(id)).first()])

// Exercises and workshops are counted apart.
#let numero-d-exercice(id, sorte) = context numerotation[#numero-du-chapitre(lieu-de(id)).#counter(sorte).at(label(id)).first()]

#let pastilles(rang) = for n in (1, 2, 3) {
  box(inset: (right: 1.5pt), circle(radius: 2.2pt, stroke: 0.5pt + vert, fill: if n <= rang { vert }))
}

#let exercice(id, niveau, rang, corrige, titre, enonce, sorte: "Exercice") = {
  counter(sorte).step()
  let precisions = [#pastilles(rang) #niveau#if corrige [ · #vers(id + "-corrige")[corrigé]]]
  let corps = entete(vert, [#ancre(id)#sorte #numero-d-exercice(id, sorte)], titre, a-droite: precisions) + enonce
  block(width: 100%, spacing: 1.6em, inset: (left: 9pt, y: 3pt), stroke: (left: 2pt + vert), corps)
}

#let corrige(id, titre, corps, sorte: "Exercice") = {
  block(above: 2.2em, below: 0.8em, sticky: true, width: 100%, inset: (top: 7pt), stroke: (top: 0.5pt + filet), {
    let nom = [#ancre(id + "-corrige")Corrigé #if sorte == "Atelier" [de l’atelier ]#numero-d-exercice(id, sorte)]
    entete(vert, nom, titre, a-droite: vers(id)[énoncé])
  })
  corps
}

#let en-retrait(largeur, marque, corps) = grid(columns: (largeur, 1fr), marque, corps)
#let marque(couleur, signe) = text(weight: "bold", fill: couleur, signe)

#let quiz(id, corps) = {
  block(sticky: true, sans(size: 8pt)[#ancre(id)Une seule réponse est juste. #vers(id + "-reponses")[Réponses expliquées].])
  corps
}
#let question(numero, corps) = block(breakable: false, spacing: 1.3em, en-retrait(1.6em, marque(bleu, numerotation[#numero.]), corps))
#let choix(lettre, corps) = block(spacing: 0.7em, en-retrait(1.6em, marque(gris)[#lettre.], corps))

#let reponses(id, corps) = {
  block(above: 2.2em, below: 0.8em, sticky: true, width: 100%, inset: (top: 7pt), stroke: (top: 0.5pt + filet), context {
    let lieu = lieu-de(id)
    let nom = [#nom-du-chapitre(lieu) #numero-du-chapitre(lieu)]
    entete(bleu, nom, chapitre-de(lieu).body, a-droite: vers(id)[questions])
  } + ancre(id + "-reponses"))
  set text(size: 10pt)
  corps
}
#let reponse(numero, lettre, corps) = block(breakable: false, spacing: 1.1em, {
  block(below: 0.65em, strong[Question #numero~: réponse #lettre])
  corps
})
#let explication(lettre, juste, corps) = block(spacing: 0.6em, en-retrait(
  4.2em,
  if juste { marque(vert)[#lettre. Juste] } else { text(fill: gris)[#lettre. Faux] },
  corps,
))

#let ouvrir-corriges() = {
  ouvrir-partie[Solutions]
  heading(level: 1, numbering: none)[Corrigés des exercices]
}
#let ouvrir-reponses() = heading(level: 1, numbering: none)[Réponses aux quiz]
