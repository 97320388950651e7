# One execution for every output format: knitr lays a chunk out for each, and evaluates it once.
# nolint start: object_usage_linter.

# Evaluates `value` for the first format only. Later formats get it back through `again`.
# A key that comes twice in a chunk is evaluated twice.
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
  settings <- quarto_knitr_settings(format)
  folder <- paste0(state$stem, "_files/figure-", sub("[-+].*", "", format$pandoc$to), "/")
  settings$opts_chunk$fig.path <- settings$opts_chunk$fig.path %||% folder
  settings
}

# Switches knitr to a later format, leaving alone what the author has set. Returns an undo function.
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
