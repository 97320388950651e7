# Runs a reader's code, then the cases. verdict.js describes the reports.
# The value of this file is the function `trial`, at its end.
local(envir = new.env(parent = baseenv()), {
  longest_text <- 400
  # Deep enough for any answer. Beyond it, the browser's own stack may overflow before R's.
  deepest_call <- 500
  # What a word processor, a PDF or a French keyboard puts in place of a character of code.
  no_break_spaces <- "[\u00a0\u202f\u2009\u200b]"
  typographic_signs <- "[‘’“”«»−–×÷≤≥≠]"

  advice <- list(
    space = "Cette ligne contient une espace insécable, souvent venue d’un copier-coller.
      Effacez ses espaces, puis retapez-les.",
    sign = "Cette ligne contient un signe typographique, comme ’, − ou ×. Retapez-le au clavier.",
    syntax = "R ne peut pas lire cette ligne. Vérifiez les parenthèses, les accolades et les
      virgules, ici et plus haut.",
    package = "Seul R de base est disponible dans la page, et il suffit pour cet atelier.
      Retirez ce paquet et ses fonctions.",
    pipe = "Le tube %>% vient d’un paquet qui n’est pas dans la page.
      Écrivez |>, celui de R de base.",
    keyboard = "Retirez cette saisie : les données arrivent par les arguments de la fonction.",
    unavailable = "Retirez cet appel : la page n’a ni graphique, ni aide, ni session à quitter.",
    recursion = "Une fonction s’appelle elle-même sans fin. Donnez-lui un cas d’arrêt.",
    factor = "Votre fonction renvoie un facteur.
      Changez-le en nombres avec as.numeric(as.character(x)).",
    text = "Votre fonction renvoie du texte.
      Renvoyez le nombre lui-même, ou convertissez-le avec as.numeric().",
    other = "Corrigez la ligne qu’indique le message d’erreur, puis relancez."
  )
  # Most of R's errors have no class of their own, so these are known by their message.
  advice_by_message <- c(
    "could not find function" = "Cette fonction est inconnue. Vérifiez son orthographe :
      seul R de base est disponible dans la page, sans dplyr ni tidymodels.",
    "object .* not found" = "Ce nom est inconnu. Vérifiez son orthographe, et qu’il est défini
      plus haut : chaque exécution repart de zéro.",
    "condition has length|in coercion to 'logical" = "if, && et || attendent une seule valeur.
      Sur un vecteur, utilisez ifelse(), & et |.",
    "missing value where|argument is of length zero" = "La condition de ce if vaut NA, ou est vide.
      Cherchez une division de zéro par zéro, un vecteur vide ou une position qui n’existe pas.",
    "subscript out of bounds" = "Cette position n’existe pas.
      En R, elles vont de 1 à la longueur, et table() omet les valeurs absentes.",
    "unused argument|is missing, with no default" = "Un appel ne correspond pas aux arguments de
      sa fonction. Gardez ceux du code de départ.",
    "non-numeric argument" = "Ce calcul attend des nombres.
      Cherchez du texte, une liste, ou le nom d’une fonction pris pour une variable.",
    "cannot allocate" = "La mémoire est pleine. Cherchez un vecteur qui grandit sans fin."
  )

  report <- function(kind, text = "", advice = "") {
    if (nzchar(advice)) advice <- gsub("\\s+", " ", advice)
    paste(kind, advice, text, sep = "\t")
  }

  # A function that stands for one that cannot work in the page.
  refusal <- function(name, advice) {
    function(...) {
      words <- paste(name, "ne marche pas dans la page")
      stop(errorCondition(words, advice = advice, class = "refusal"))
    }
  }
  refused <- c(
    q = "unavailable", quit = "unavailable", View = "unavailable", help = "unavailable",
    "?" = "unavailable", browser = "unavailable", readline = "keyboard", menu = "keyboard",
    scan = "keyboard", install.packages = "package", "%>%" = "pipe"
  )
  shield <- Map(refusal, names(refused), advice[refused])

  advice_for <- function(error) {
    if (inherits(error, "refusal")) return(error$advice)
    if (inherits(error, "packageNotFoundError")) return(advice$package)
    if (inherits(error, "stackOverflowError")) return(advice$recursion)
    fits <- vapply(names(advice_by_message), grepl, TRUE, conditionMessage(error)[1])
    c(advice_by_message[fits], advice$other)[[1]]
  }

  # The value of `work`, or the report of its error with the innermost line of `file`.
  attempt <- function(work, file, line = NULL) {
    find_line <- function(error) {
      for (call in sys.calls()) {
        place <- attr(call, "srcref")
        if (!is.null(place) && identical(attr(place, "srcfile"), file)) line <<- place[1]
      }
    }
    tryCatch(withCallingHandlers(work, error = find_line), error = function(error) {
      words <- substr(conditionMessage(error)[1], 1, longest_text)
      if (length(line)) words <- paste("Ligne", line, ":", words)
      report("error", words, advice_for(error))
    })
  }

  # Where and why the code cannot be parsed, without the lines that R quotes; "" if it can.
  parse_error <- function(code) {
    parsed <- tryCatch(parse(text = code, keep.source = FALSE), error = identity)
    if (inherits(parsed, "error")) sub("\n.*", "", conditionMessage(parsed)) else ""
  }

  # A character is the cause if replacing it changes the error: in a comment, it does not.
  syntax_report <- function(code, error) {
    is_cause <- function(characters) parse_error(gsub(characters, " ", code)) != parse_error(code)
    causes <- c(space = is_cause(no_break_spaces), sign = is_cause(typographic_signs))
    words <- sub("^ligne:([0-9]+):[0-9]+:", "Ligne \\1 :", conditionMessage(error))
    report("error", words, advice[[c(names(which(causes)), "syntax")[1]]])
  }

  # As at the console, each visible value is printed.
  run <- function(code, file, variables) {
    parsed <- tryCatch(parse(text = code, srcfile = file, keep.source = TRUE), error = identity)
    if (inherits(parsed, "error")) return(syntax_report(code, parsed))
    for (rank in seq_along(parsed)) {
      failure <- attempt(file = file, line = attr(parsed, "srcref")[[rank]][1], {
        result <- withVisible(eval(parsed[[rank]], variables))
        if (result$visible) print(result$value)
        NULL
      })
      if (length(failure)) return(failure)
    }
    report("nothing")
  }

  described <- function(value) {
    if (is.null(value)) return(report("nothing"))
    if (is.list(value) && all(lengths(value) == 1)) value <- unlist(value)
    is_vector <- length(value) > 0 && sum(dim(value) > 1) < 2
    if (is_vector && (is.numeric(value) || is.logical(value))) {
      return(report("numbers", paste(sprintf("%.17g", as.double(value)), collapse = " ")))
    }
    report("other", substr(deparse1(value), 1, longest_text), advice_on_type(value))
  }

  advice_on_type <- function(value) {
    if (is.factor(value)) advice$factor else if (is.character(value)) advice$text else ""
  }

  # The value of `work`, with all that it prints discarded.
  silently <- function(work) {
    nowhere <- file(nullfile(), "w")
    sink(nowhere)
    sink(nowhere, type = "message")
    on.exit({
      sink(type = "message")
      while (sink.number() > 0) sink()
      close(nowhere)
    })
    suppressMessages(suppressWarnings(work))
  }

  # `whole`, then a report for each call. An endless recursion takes too long to be repeated on
  # every case, so the first one is reported as an error of the code itself.
  with_cases <- function(whole, calls, variables, file) {
    recursion <- report("error", advice = advice$recursion)
    reports <- character(length(calls))
    for (rank in seq_along(calls)) {
      reports[rank] <- attempt(described(eval(str2lang(calls[rank]), variables)), file)
      if (startsWith(reports[rank], recursion)) {
        return(paste0(reports[rank], "\nEssai : ", calls[rank]))
      }
    }
    c(whole, reports)
  }

  # The report of the code itself, then one for each call if the code defines `name`.
  trial <- function(code, name, calls) {
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    no_plot <- refusal("un graphique", advice$unavailable)
    before <- options(device = no_plot, warn = 1, expressions = deepest_call)
    on.exit(options(before))
    file <- srcfilecopy("ligne", code)
    variables <- new.env(parent = list2env(shield, parent = globalenv()))
    whole <- run(code, file, variables)
    # The page gets whole lines only.
    cat("\n")
    if (!is.function(variables[[name]])) return(whole)
    # The cases call c() and list(), which the reader may have defined anew.
    only_the_function <- list2env(mget(name, variables), parent = baseenv())
    silently(with_cases(whole, calls, only_the_function, file))
  }
  trial
})
