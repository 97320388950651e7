# One execution for every format: knitr lays a chunk out once for each, and evaluates it once.
# nolint start: object_usage_linter.

watch_formats <- function() {
  knitr <- asNamespace("knitr")
  chunk_options <- knitr$opts_chunk
  set <- chunk_options$set
  chunk_options$set <- function(...) {
    before <- set(...)
    if (isTRUE(state$evaluating > 0)) {
      state$authors_options <- c(state$authors_options, names(before))
    }
    invisible(before)
  }
  replace_in(knitr, "opts_chunk", chunk_options)

  # Code that asks for the format cannot serve another one: the driver then runs it for each.
  for (name in c("is_html_output", "is_latex_output", "pandoc_to")) {
    replace_in(knitr, name, noting_question(knitr[[name]]))
  }
  option_value <- knitr$eval_lang
  replace_in(knitr, "eval_lang", function(x, ...) {
    if (!is.language(x)) return(x)
    value <- once(deparse1(x), option_value(x, ...))
    if (is.character(value)) state$computed <- union(state$computed, value)
    value
  })
  state$lay_out <- knitr$call_block
  replace_in(knitr, "call_block", serve_steps)
}

noting_question <- function(answer) {
  force(answer)
  function(...) {
    if (identical(topenv(parent.frame()), globalenv())) state$asked_format <- TRUE
    answer(...)
  }
}

# The nth request for `key` in a chunk gets the same answer in every format.
once <- function(key, value, again = identity) {
  if (state$evaluating > 0) return(value)
  state$requests <- c(state$requests, key)
  key <- paste(sum(state$requests == key), key)
  if (key %in% names(state$answers)) return(again(state$answers[[key]]))
  state$evaluating <- 1
  on.exit(state$evaluating <- 0)
  state$answers[key] <- list(value)
  value
}

settings_of <- function(format) {
  settings <- quarto$knitr_options(format, state$share, character())
  settings <- quarto$knitr_options_with_cache("", format, settings)
  folder <- paste0(state$stem, "_files/figure-", sub("[-+].*", "", format$pandoc$to), "/")
  settings$opts_chunk$fig.path <- settings$opts_chunk$fig.path %||% folder
  settings
}

# Switches knitr to a later format, leaving alone what the author has set. Returns the way back.
switch_to <- function(settings) {
  first <- state$settings[[1]]
  undo <- lapply(c("opts_knit", "opts_chunk", "knit_hooks", "opts_hooks"), function(name) {
    store <- getExportedValue("knitr", name)
    keys <- union(names(first[[name]]), names(settings[[name]]))
    is_ours <- vapply(keys, \(key) identical(store$get(key), first[[name]][[key]]), NA)
    keys <- if (name == "opts_chunk") setdiff(keys, state$authors_options) else keys[is_ours]
    before <- store$get(keys, drop = FALSE)
    store$set(lapply(setNames(nm = keys), \(key) settings[[name]][[key]]))
    function() store$set(before[setdiff(keys, if (name == "opts_chunk") state$authors_options)])
  })
  seed <- random_state()
  function() {
    for (restore in undo) restore()
    # Printing a table may draw an identifier, which must not move the chapter's draws.
    if (!is.null(seed)) list2env(list(.Random.seed = seed), globalenv())
  }
}

in_each_format <- function(action) {
  state$answers <- list()
  Map(seq_along(state$settings), state$settings, f = function(rank, settings) {
    state$requests <- NULL
    state$format <- state$formats[[rank]]
    if (rank > 1) {
      switch_back <- switch_to(settings)
      on.exit(switch_back())
    }
    action()
  })
}
# nolint end
