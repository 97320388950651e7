// One copy of an exam, or its key. pdf.py gives the data, whose texts Pandoc has made Typst of.

#let copy = json(sys.inputs.data)
#let is-key = sys.inputs.kind == "corrige"
#let name = (if is-key { "Corrigé du sujet " } else { "Sujet " }) + copy.number
#let total = copy.exercises.map(exercise => exercise.points).sum()
#let grey = luma(35%)
#let markup(source) = eval(source, mode: "markup")
#let points(n) = if n > 1 [#n~points] else [#n~point]
#let duration(minutes) = {
  let (hours, rest) = (calc.quo(minutes, 60), calc.rem(minutes, 60))
  if hours == 0 [#rest~min] else if rest == 0 [#hours~h] else [#hours~h~#if rest < 10 [0]#rest]
}

#set document(title: copy.title + " · " + name, date: none)
#set page(paper: "a4", margin: (x: 20mm, top: 18mm, bottom: 20mm), footer: context {
  set text(size: 9pt, fill: grey)
  [#name #h(1fr) page #counter(page).display("1 / 1", both: true)]
})
#set text(font: "Libertinus Serif", size: if is-key { 10pt } else { 11pt }, lang: "fr")
#set par(spacing: 0.9em)
#set smartquote(quotes: (single: ("’", "’")))
#set table(inset: (x: 7pt, y: 3.5pt), stroke: 0.4pt + luma(65%))
#show table.cell.where(y: 0): strong
#show raw.where(block: true): block.with(width: 100%, inset: 7pt, fill: luma(96%))
#show heading: set text(size: 12pt)
#show math.equation.where(block: false): box
#show math.equation: it => {
  // Sign by sign, or Typst would space the number out like a word.
  show regex("\d+\.\d+"): number => for sign in number.text {
    if sign == "." { math.class("normal", ",") } else { math.class("normal", sign) }
  }
  it
}

#let front = {
  grid(columns: (1fr, auto), column-gutter: 1em, text(16pt, strong(copy.title)), text(16pt, name))
  [Durée~: #duration(copy.minutes). Barème sur #points(total).]
  if is-key {
    block[
      Une réponse qui reste dans l’écart admis, autour de la valeur exacte, reçoit tous ses points.
      Une méthode juste, gâtée par une faute de calcul, en reçoit la moitié.
      Une erreur reportée d’une question précédente n’est pas comptée de nouveau.
      Une question à choix vaut tout ou rien, sauf mention contraire.
    ]
    let letters = range(calc.max(..copy.exercises.map(each => each.questions.len()))).map(n => numbering("a", n + 1))
    let cells = for (rank, exercise) in copy.exercises.enumerate(start: 1) {
      let keys = exercise.questions.map(question => question.key)
      ([#rank. #markup(exercise.title)], ..keys, ..([],) * (letters.len() - keys.len()), [#h(2em) / #exercise.points])
    }
    table(
      columns: (1fr, ..letters.map(_ => 22mm), auto),
      align: (x, _) => if x == 0 { left } else { right },
      table.header([Exercice], ..letters, [Note]),
      ..cells,
    )
  } else {
    block(above: 1.8em, below: 1.3em)[Nom et prénom~: #box(width: 1fr, repeat[.~])]
    block[
      La calculatrice est autorisée. Les exercices sont indépendants, et leurs données fictives.
      Écrivez chaque résultat dans son cadre, et votre calcul à côté~: une méthode juste rapporte des points.
      Donnez les parts et les probabilités sous forme décimale, et n’arrondissez qu’à la fin.
    ]
  }
}

#let blank(question) = if question.options == () {
  align(right, box(width: 32mm, height: 11mm, stroke: 0.6pt))
} else {
  for option in question.options {
    box(inset: (right: 1.4em, y: 2pt))[#box(square(size: 8pt, stroke: 0.6pt)) #markup(option)]
    [ ]
  }
  v(5mm)
}

#let key(question) = block(width: 100%, inset: (left: 7pt, y: 2pt), stroke: (left: 1.5pt + grey), {
  if question.options == () {
    [*Réponse~: #question.key*]
    if question.tolerance != "0" [ (écart admis~: #question.tolerance)]
  } else {
    [*Réponse~: #markup(question.options.at(question.answer))*]
  }
  parbreak()
  markup(question.solution)
  if question.partial != "" { parbreak() + emph[Barème. #markup(question.partial)] }
})

#front
#for (rank, exercise) in copy.exercises.enumerate(start: 1) {
  // A student never turns the page between the data and a question.
  block(breakable: is-key, width: 100%, above: 1.6em, {
    block(sticky: true, breakable: false, width: 100%, inset: (top: 8pt), stroke: (top: 0.6pt), {
      grid(
        columns: (1fr, auto),
        heading[Exercice #rank. #markup(exercise.title)],
        text(fill: grey)[#points(exercise.points) · environ #exercise.minutes~min],
      )
      markup(exercise.statement)
    })
    for (place, question) in exercise.questions.enumerate(start: 1) {
      let aside = text(size: 9pt, fill: grey, box[(#points(question.points)~; #question.form)])
      block(breakable: false, grid(columns: (1.5em, 1fr), strong(numbering("a.", place)), {
        block(below: 0.6em)[#markup(question.text) #aside]
        if is-key { key(question) } else { blank(question) }
      }))
    }
  })
}
